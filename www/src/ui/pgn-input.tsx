import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Button, Field, FileButton, Form } from './controls';
import { bytes } from './format';

/** Pasted text, or a file whose encoding is left to the library. */
export type PgnSource = string | File;

export const asPgnSource = (value: unknown) => (typeof value === 'string' || value instanceof File ? value : undefined);

interface PgnInputProps {
  label: string;
  placeholder: string;
  action: string;
  example?: string;
  value: PgnSource;
  onChange: (source: PgnSource) => void;
  onSubmit: (source: PgnSource) => void;
  children?: ComponentChildren;
}

/** Takes text that is pasted, and a file that is chosen or dropped anywhere on the page. */
export function PgnInput({ label, placeholder, action, example, value, onChange, onSubmit, children }: PgnInputProps) {
  const [dropping, setDropping] = useState(false);

  function take(source: PgnSource) {
    onChange(source);
    onSubmit(source);
  }

  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    function over(event: DragEvent) {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDropping(event.type === 'dragover');
      const [file] = event.type === 'drop' ? event.dataTransfer.files : [];
      if (file) take(file);
    }
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, over, { signal });
    return () => listening.abort();
  });

  const isFile = typeof value !== 'string';
  return (
    <Form class={`card stack ${dropping ? 'dropping' : ''}`} onSubmit={() => onSubmit(value)}>
      <Field label={label}>
        {(id) => (
          <textarea
            id={id}
            class="mono"
            rows={isFile ? 2 : 6}
            value={isFile ? '' : value}
            placeholder={isFile ? 'Type or paste here to use a text instead of the file.' : placeholder}
            spellcheck={false}
            autocapitalize="off"
            required={!isFile}
            onInput={(event) => onChange(event.currentTarget.value)}
          />
        )}
      </Field>
      {isFile && (
        <p class="notice breakable">
          The file {value.name}, {bytes(value.size)}
        </p>
      )}
      {children}
      <div class="row">
        <button type="submit" class="button primary">
          {action}
        </button>
        <FileButton label="Choose a file" onFiles={([file]) => file && take(file)} />
        {example && <Button onClick={() => take(example)}>Try an example</Button>}
      </div>
    </Form>
  );
}

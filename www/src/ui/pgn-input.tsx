import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button, Field, FileButton, Form } from './controls';

/** Pasted text, or a file whose encoding is left to the library. */
export type PgnSource = string | File;

interface PgnInputProps {
  label: string;
  placeholder: string;
  action: string;
  example?: string;
  onSubmit: (source: PgnSource) => void;
  children?: ComponentChildren;
}

/** Takes text that is pasted, and a file that is chosen or dropped anywhere on the page. */
export function PgnInput({ label, placeholder, action, example, onSubmit, children }: PgnInputProps) {
  // Uncontrolled: it may hold thousands of games.
  const area = useRef<HTMLTextAreaElement>(null);
  const [dropping, setDropping] = useState(false);

  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    function over(event: DragEvent) {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDropping(event.type === 'dragover');
      const [file] = event.type === 'drop' ? event.dataTransfer.files : [];
      if (file) onSubmit(file);
    }
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, over, { signal });
    return () => listening.abort();
  });

  function submit(text = area.current?.value ?? '') {
    if (area.current) area.current.value = text;
    onSubmit(text);
  }

  return (
    <Form class={`card stack ${dropping ? 'dropping' : ''}`} onSubmit={() => submit()}>
      <Field label={label}>
        {(id) => (
          <textarea id={id} ref={area} class="mono" rows={6} placeholder={placeholder} spellcheck={false} required />
        )}
      </Field>
      {children}
      <div class="row">
        <button type="submit" class="button primary">
          {action}
        </button>
        <FileButton label="Choose a file" onFiles={([file]) => file && onSubmit(file)} />
        {example && <Button onClick={() => submit(example)}>Try an example</Button>}
      </div>
    </Form>
  );
}

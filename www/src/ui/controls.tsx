import type { ComponentChildren } from 'preact';
import { useEffect, useId, useState } from 'preact/hooks';

/** `children` gives the control, with the id that its label points at. */
export function Field({ label, children }: { label: string; children: (id: string) => ComponentChildren }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children(id)}
    </div>
  );
}

interface Input<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

/** More than any field needs. With limits, the browser itself tells the visitor of a number that is out of range. */
export const LARGEST_NUMBER = 99_999;

interface TextFieldProps extends Input<string> {
  placeholder?: string;
  type?: 'number' | 'color' | 'url';
  min?: number;
}

export function TextField({ label, onChange, type, min = 0, ...rest }: TextFieldProps) {
  // A URL is reported only when it is complete, so that nothing is fetched from half an address.
  const event = type === 'url' ? 'onChange' : 'onInput';
  return (
    <Field label={label}>
      {(id) => (
        <input
          id={id}
          {...rest}
          {...(type === 'number' ? { type, min, max: LARGEST_NUMBER } : type === 'color' ? { type } : { type: 'text' })}
          spellcheck={false}
          autocapitalize="off"
          {...{ [event]: ({ currentTarget }: { currentTarget: HTMLInputElement }) => onChange(currentTarget.value) }}
        />
      )}
    </Field>
  );
}

export function Select<T extends string>(props: Input<T> & { options: Record<T, string> }) {
  return (
    <Field label={props.label}>
      {(id) => (
        <select id={id} value={props.value} onChange={(event) => props.onChange(event.currentTarget.value as T)}>
          {Object.entries<string>(props.options).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Check({ label, value, onChange }: Input<boolean>) {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

interface ButtonProps {
  kind?: 'primary' | 'small' | undefined;
  /** For a button whose text alone does not say what it acts on. */
  label?: string;
  pressed?: boolean;
  disabled?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}

export function Button({ kind, label, pressed, onClick, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${kind ?? ''}`}
      aria-label={label}
      aria-pressed={pressed}
      onClick={() => onClick()}
      {...rest}
    />
  );
}

export function Form(props: { class?: string; onSubmit: () => void; children: ComponentChildren }) {
  return (
    <form
      class={props.class ?? 'stack'}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit();
      }}
    >
      {props.children}
    </form>
  );
}

export function FileButton(props: {
  kind?: 'small';
  label: string;
  multiple?: boolean;
  folder?: boolean;
  onFiles: (files: File[]) => void;
}) {
  return (
    <label class={`button ${props.kind ?? ''}`}>
      {props.label}
      <input
        class="unseen"
        type="file"
        multiple={props.multiple ?? false}
        ref={(input) => void input?.toggleAttribute('webkitdirectory', props.folder ?? false)}
        onChange={({ currentTarget: input }) => {
          if (input.files?.length) props.onFiles([...input.files]);
          // The input is cleared so that choosing the same file again fires another event.
          input.value = '';
        }}
      />
    </label>
  );
}

export function CopyButton({ label, text }: { label: string; text: string }) {
  const [said, say] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => say(''), 2000);
    return () => clearTimeout(timer);
  }, [said]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      say('Copied');
    } catch {
      say('Select it and copy by hand');
    }
  }
  return (
    <Button kind="small" onClick={() => void copy()}>
      <span aria-live="polite">{said || label}</span>
    </Button>
  );
}

/** Shows read-only text with a button that copies it. */
export function Copyable(props: { label: string; text: string; rows?: number; children?: ComponentChildren }) {
  const { label, text, rows = 1 } = props;
  return (
    <div class="field">
      <span class="row apart">
        {label}
        <span class="row">
          {props.children}
          <CopyButton label="Copy" text={text} />
        </span>
      </span>
      <textarea class="mono" aria-label={label} readOnly rows={rows} value={text} />
    </div>
  );
}

export function download(name: string, content: Blob | string): void {
  const anchor = document.createElement('a');
  anchor.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content]));
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

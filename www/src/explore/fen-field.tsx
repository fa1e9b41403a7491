import { useLayoutEffect, useState } from 'preact/hooks';
import { Form } from '../ui/controls';

/** Shows the position, and takes another on Enter, on leaving the field, or as soon as one is pasted. */
export function FenField({ fen, onSubmit }: { fen: string; onSubmit: (text: string) => void }) {
  const [draft, setDraft] = useState<string>();
  useLayoutEffect(() => setDraft(undefined), [fen]);

  function submit(text: string | undefined) {
    setDraft(undefined);
    if (text?.trim()) onSubmit(text.trim());
  }

  return (
    <Form class="grow fen" onSubmit={() => submit(draft)}>
      <label>
        <span>FEN</span>
        <input
          class="mono"
          value={draft ?? fen}
          spellcheck={false}
          autocapitalize="off"
          autocomplete="off"
          enterkeyhint="go"
          onFocus={(event) => event.currentTarget.select()}
          onBlur={() => submit(draft)}
          onInput={({ currentTarget: { value }, inputType }) =>
            inputType === 'insertFromPaste' ? submit(value) : setDraft(value)
          }
        />
      </label>
    </Form>
  );
}

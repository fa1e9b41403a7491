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

  // A paste anywhere else on the page can only be meant for this field.
  useLayoutEffect(() => {
    function paste(event: ClipboardEvent) {
      const [target] = event.composedPath();
      if (target instanceof Element && target.closest('input, textarea')) return;
      submit(event.clipboardData?.getData('text'));
    }
    document.addEventListener('paste', paste);
    return () => document.removeEventListener('paste', paste);
  });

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

import { useLayoutEffect, useState } from 'preact/hooks';
import { Form } from '../ui/controls';
import { isPgn } from './pgn';

/** Whether pasted text is a position, a link or a game by itself. Anything less is an edit of the FEN in the field. */
const isWhole = (text: string) => /(\/.*){7}|:\/\/|^\s*position\s/s.test(text) || isPgn(text);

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
      if ((target instanceof Element && target.closest('input, textarea')) || document.querySelector('dialog[open]'))
        return;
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
          onInput={(event) => setDraft(event.currentTarget.value)}
          onPaste={(event) => {
            const text = event.clipboardData?.getData('text') ?? '';
            const { selectionStart, selectionEnd, value } = event.currentTarget;
            if (!isWhole(text) && (selectionStart !== 0 || selectionEnd !== value.length)) return;
            event.preventDefault();
            submit(text);
          }}
        />
      </label>
    </Form>
  );
}

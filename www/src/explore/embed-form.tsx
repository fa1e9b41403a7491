import { useLayoutEffect, useRef } from 'preact/hooks';
import { kept, useKept } from '../app/kept';
import { isRecord } from '../app/stored';
import { Button, Check, Copyable, Field, Select, TextField } from '../ui/controls';
import { analysis, settings } from './address';
import { type Attributes, attributesOf, type Choices, captionOf, DEFAULT_CHOICES, snippetOf } from './snippet';

const KINDS = { explore: 'An analysis board', practice: 'An exercise', diagram: 'A plain diagram' };
const GOALS = { '': 'What the position allows', win: 'Win', draw: 'Draw' };
const TASKS = {
  '': 'Play to the end',
  move: 'Find the move',
  promote: 'Promote safely',
  material: 'Win material',
  mate: 'Mate',
  'mate-in': 'Mate in so many moves',
  hold: 'Hold for so many moves',
  reach: 'Reach an ending or position',
};
const SIDES = { '': 'Automatic', white: 'White', black: 'Black' };
const LANGUAGES = {
  '': 'That of the page',
  en: 'English',
  de: 'Deutsch',
  es: 'Español',
  fr: 'Français',
  ru: 'Русский',
};
const THEMES = { '': 'Automatic', light: 'Light', dark: 'Dark' };

const DRAWINGS = {
  '': 'Nothing',
  'key-squares': 'Key squares',
  corresponding: 'Corresponding squares',
  zone: 'The defender’s zone',
};

const asChoices = (value: unknown): Choices | undefined =>
  isRecord(value) ? { ...DEFAULT_CHOICES, ...value } : undefined;

/** A real board with the snippet's attributes, so the author sees what pupils will, and any error with it. */
function Preview({ attributes, caption }: { attributes: Attributes; caption: string }) {
  const holder = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const board = document.createElement('endgame-board');
    for (const [name, value] of attributes) board.setAttribute(name, value);
    if (caption) board.append(Object.assign(document.createElement('p'), { textContent: caption }));
    holder.current?.replaceChildren(board);
  }, [JSON.stringify(attributes), caption]);
  return <section ref={holder} aria-label="Preview" />;
}

/** Lets an author put a board together, and gives its HTML. `drafts` are PGNs that a lesson can start from, by name. */
export function EmbedForm({ fen, drafts }: { fen: string; drafts: Record<string, string | undefined> }) {
  const [choices = DEFAULT_CHOICES, setChoices] = useKept('share', asChoices);
  const bind = <Key extends keyof Choices>(key: Key) => ({
    value: choices[key],
    onChange: (value: Choices[Key]) => setChoices({ ...(kept('share', asChoices) ?? choices), [key]: value }),
  });
  const { kind, task } = choices;
  const attributes = attributesOf(fen, choices, { ...settings.value, assume: analysis.value.assume });

  return (
    <div class="stack">
      <h3>Put it on your own page</h3>
      <div class="fields">
        <Select<string> label="Show as" options={KINDS} {...bind('kind')} />
        <TextField label="Arrows" placeholder="Ge2e4, Rd1d8" {...bind('arrows')} />
        <TextField label="Marked squares" placeholder="Ge4, Rd5" {...bind('squares')} />
        <Select<string> label="Draw" options={DRAWINGS} {...bind('explain')} />
      </div>
      <TextField label="Caption" {...bind('caption')} />
      {kind === 'practice' && (
        <div class="fields">
          <Select<string> label="Result to keep" options={GOALS} {...bind('goal')} />
          <Select<string> label="Task" options={TASKS} {...bind('task')} />
          {(task === 'mate-in' || task === 'hold') && (
            <TextField label="Number of moves" type="number" min={1} {...bind('moves')} />
          )}
          {task === 'reach' && <TextField label="Ending or FEN to reach" placeholder="KQvK" {...bind('target')} />}
          <Check label="Hide the result" {...bind('hideGoal')} />
        </div>
      )}
      {kind !== 'diagram' && (
        <details>
          <summary>Moves and comments</summary>
          <div class="stack">
            <Field label="Lesson as PGN">
              {(id) => (
                <textarea
                  id={id}
                  class="mono"
                  rows={5}
                  spellcheck={false}
                  placeholder="Moves from this position with {comments} and (variations), or a whole Lichess study"
                  value={choices.pgn}
                  onInput={(event) => bind('pgn').onChange(event.currentTarget.value)}
                />
              )}
            </Field>
            {!choices.pgn && (
              <div class="row">
                {Object.entries(drafts).map(
                  ([name, pgn]) =>
                    pgn && (
                      <Button key={name} kind="small" onClick={() => bind('pgn').onChange(pgn)}>
                        Start from {name}
                      </Button>
                    ),
                )}
              </div>
            )}
            <TextField label="Or the URL of a PGN" type="url" {...bind('src')} />
            <Check label="Results only, with no distances" {...bind('resultsOnly')} />
          </div>
        </details>
      )}
      <details>
        <summary>Language and appearance</summary>
        <div class="fields">
          <Select<string> label="Language" options={LANGUAGES} {...bind('lang')} />
          <Select<string> label="Side at the bottom" options={SIDES} {...bind('orientation')} />
          <Select<string> label="Theme" options={THEMES} {...bind('theme')} />
          <TextField label="Light squares" type="color" {...bind('lightSquare')} />
          <TextField label="Dark squares" type="color" {...bind('darkSquare')} />
          <TextField label="Folder of your pieces" type="url" placeholder="With wK.svg, bQ.svg…" {...bind('pieces')} />
        </div>
      </details>
      <Copyable label="Embed this position" text={snippetOf(attributes, captionOf(choices))} rows={5} />
      <Preview attributes={attributes} caption={captionOf(choices)} />
      <div class="row">
        <Button kind="small" onClick={() => setChoices(undefined)}>
          Clear this form
        </Button>
      </div>
    </div>
  );
}

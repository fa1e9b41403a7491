import { signal } from '@preact/signals';
import type { PgnWarning, Plan, ReviewedGames } from 'endgame-tablebase';
import { useKept } from '../app/kept';
import { tablebase } from '../app/tablebase';
import { Button, Select } from '../ui/controls';
import { costInWords, endingOfTable } from '../ui/cost';
import { Card, Heading } from '../ui/page';
import { EncodingField, PgnWarnings } from '../ui/pgn-encoding';
import { asPgnSource, PgnInput, type PgnSource } from '../ui/pgn-input';
import { TaskStatus, useTask } from '../ui/task';
import { Results } from './results';

const EXAMPLE = `[Event "An example"]
[White "Attacker"]
[Black "Defender"]
[Result "1-0"]
[FEN "8/8/4k3/8/3K4/8/4P3/8 w - - 0 1"]

1. Ke4 Kd6 2. Kf5 Ke7 3. e4 Kf7 4. e5 Ke7 5. e6 Kd8 6. Kf6 Ke8 7. e7 Kd7 8. Kf7 Kd6 9. e8=Q 1-0
`;

const TIMES = { 0: 'None: tables only', 1: 'Up to 1 second', 5: 'Up to 5 seconds', 30: 'Up to 30 seconds' };
const TABLES = { 4: 'Up to four men', 5: 'Up to five men (slow to get)', 6: 'Also six with facing pawns (slower)' };

// These outlive the page, so that a visit to the board or to training loses nothing.
const seconds = signal('5');
const men = signal('4');
/** An encoding is chosen for one file, and says nothing about the next. */
const encodings = new WeakMap<File, string | undefined>();
const encodingOf = (source: PgnSource) => (typeof source === 'string' ? undefined : encodings.get(source));
const reviewed = signal<{ source: PgnSource; games: ReviewedGames; warnings: PgnWarning[] } | null>(null);

/** Four men is the library's own choice beside the solver, which it raises when there are Syzygy files. */
const settings = (source: PgnSource) => ({
  men: men.value === '4' && seconds.value !== '0' ? undefined : Number(men.value),
  encoding: encodingOf(source),
});

export function ReviewPage() {
  const planning = useTask<Plan>();
  const [given = '', setGiven] = useKept('review', asPgnSource);
  const reviewing = useTask<void>();

  function review(source: PgnSource) {
    reviewing.run(async (watch) => {
      const warnings: PgnWarning[] = [];
      const options = {
        ...settings(source),
        seconds: Number(seconds.value),
        onWarning: (warning: PgnWarning) => warnings.push(warning),
      };
      reviewed.value = { source, warnings, games: await (await tablebase).review(source, { ...options, ...watch }) };
    });
  }

  function start(source: PgnSource) {
    reviewed.value = null;
    reviewing.reset();
    planning.run(async ({ signal }) => {
      const plan = await (await tablebase).planPgn(source, { ...settings(source), men: Number(men.value), signal });
      if (plan.missing.length === 0 && !signal.aborted) review(source);
      return plan;
    });
  }

  function encodingField(source: PgnSource) {
    if (typeof source === 'string') return null;
    const readAgain = (label: string | undefined) => {
      encodings.set(source, label);
      start(source);
    };
    return <EncodingField value={encodingOf(source)} onChange={readAgain} />;
  }

  function startOver() {
    planning.reset();
    reviewed.value = null;
  }

  if (reviewed.value) {
    const { source, games, warnings } = reviewed.value;
    const isInDoubt = warnings.some(({ code }) => code === 'encoding');
    return (
      <Results reviewed={games} onClose={startOver}>
        <PgnWarnings warnings={warnings} />
        {(isInDoubt || encodingOf(source)) && encodingField(source)}
      </Results>
    );
  }
  const plan = planning.value;
  return (
    <>
      <Heading
        title="Review"
        lead="What each ending was worth, where it turned, and what was right. One game or thousands."
      />
      <PgnInput
        label="Paste a PGN, or drop a file on this page"
        placeholder={'[Event "…"]\n\n1. e4 e5 …'}
        action="Review"
        example={EXAMPLE}
        value={given}
        onChange={setGiven}
        onSubmit={start}
      >
        <div class="fields">
          <Select<string>
            label="Solving time for each game"
            options={TIMES}
            value={seconds.value}
            onChange={(value) => (seconds.value = value)}
          />
          <Select<string>
            label="Tables to get"
            options={TABLES}
            value={men.value}
            onChange={(value) => (men.value = value)}
          />
          {encodingOf(given) && encodingField(given)}
        </div>
      </PgnInput>
      <TaskStatus task={planning} doing="Reading the games" />
      {plan && plan.missing.length > 0 && (
        <Card title="Tables needed first" lead={costInWords(plan)}>
          <ul class="row">
            {[...new Set(plan.missing.map(({ table }) => endingOfTable(table).split('-')[0]))].map((ending) => (
              <li key={ending} class="tag">
                {ending}
              </li>
            ))}
          </ul>
          <div class="row">
            <Button kind="primary" disabled={reviewing.running} onClick={() => review(given)}>
              Get them and review
            </Button>
          </div>
        </Card>
      )}
      <TaskStatus task={reviewing} doing="Reviewing the games" />
    </>
  );
}

import type { Plan } from 'endgame-tablebase';
import { kept, useKept } from '../app/kept';
import { asText } from '../app/stored';
import { tablebase } from '../app/tablebase';
import { Button, Select } from '../ui/controls';
import { costInWords, endingOfTable } from '../ui/cost';
import { Card, Heading } from '../ui/page';
import { EncodingField, PgnWarnings } from '../ui/pgn-encoding';
import { asPgnSource, PgnInput, type PgnSource } from '../ui/pgn-input';
import { TaskStatus, useTask } from '../ui/task';
import { Results } from './results';
import { dropReview, finished, reviewing, startReview } from './work';

const EXAMPLE = `[Event "An example"]
[White "Attacker"]
[Black "Defender"]
[Result "1-0"]
[FEN "8/8/4k3/8/3K4/8/4P3/8 w - - 0 1"]

1. Ke4 Kd6 2. Kf5 Ke7 3. e4 Kf7 4. e5 Ke7 5. e6 Kd8 6. Kf6 Ke8 7. e7 Kd7 8. Kf7 Kd6 9. e8=Q 1-0
`;

const TIMES = { 0: 'None: tables only', 1: 'Up to 1 second', 5: 'Up to 5 seconds', 30: 'Up to 30 seconds' };
const TABLES = { 4: 'Up to four men', 5: 'Up to five men (slow to get)', 6: 'Also six with facing pawns (slower)' };

export function ReviewPage() {
  const planning = useTask<Plan>();
  const [given = '', setGiven] = useKept('review', asPgnSource);
  const [seconds = '5', setSeconds] = useKept('review/seconds', asText);
  const [men = '4', setMen] = useKept('review/men', asText);
  const [encoding, setEncoding] = useKept('review/encoding', asText);

  /** Four men is the library's own choice beside the solver, which it raises when there are Syzygy files. */
  const order = () => ({
    seconds: Number(seconds),
    men: men === '4' && seconds !== '0' ? undefined : Number(men),
    encoding: kept('review/encoding', asText),
  });

  function start(source: PgnSource) {
    dropReview();
    planning.run(async ({ signal }) => {
      const plan = await (await tablebase).planPgn(source, { encoding: order().encoding, men: Number(men), signal });
      if (plan.missing.length === 0 && !signal.aborted) startReview(source, order());
      return plan;
    });
  }

  /** An encoding is chosen for one file, and says nothing about the next. */
  function take(source: PgnSource) {
    setEncoding(undefined);
    setGiven(source);
  }

  function readAgain(label: string | undefined) {
    setEncoding(label);
    start(given);
  }

  function startOver() {
    planning.reset();
    dropReview();
  }

  const encodingField = typeof given !== 'string' && <EncodingField value={encoding} onChange={readAgain} />;
  if (finished.value) {
    const { reviewed, warnings } = finished.value;
    const isInDoubt = warnings.some(({ code }) => code === 'encoding');
    return (
      <Results reviewed={reviewed} onClose={startOver}>
        <PgnWarnings warnings={warnings} />
        {(isInDoubt || encoding) && encodingField}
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
        onChange={take}
        onSubmit={start}
      >
        <div class="fields">
          <Select<string> label="Solving time for each game" options={TIMES} value={seconds} onChange={setSeconds} />
          <Select<string> label="Tables to get" options={TABLES} value={men} onChange={setMen} />
          {encoding && encodingField}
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
            <Button kind="primary" disabled={reviewing.value.running} onClick={() => startReview(given, order())}>
              Get them and review
            </Button>
          </div>
        </Card>
      )}
      <TaskStatus task={reviewing.value} doing="Reviewing the games" />
    </>
  );
}

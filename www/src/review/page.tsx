import { signal } from '@preact/signals';
import type { Annotation, Plan } from 'endgame-tablebase';
import { useState } from 'preact/hooks';
import { tablebase } from '../app/tablebase';
import { Button, Check } from '../ui/controls';
import { costInWords, endingOfTable } from '../ui/cost';
import { Card, Heading } from '../ui/page';
import { PgnInput, type PgnSource } from '../ui/pgn-input';
import { TaskStatus, useTask } from '../ui/task';
import { Results } from './results';

const EXAMPLE = `[Event "An example"]
[White "Attacker"]
[Black "Defender"]
[Result "1-0"]
[FEN "8/8/4k3/8/3K4/8/4P3/8 w - - 0 1"]

1. Ke4 Kd6 2. Kf5 Ke7 3. e4 Kf7 4. e5 Ke7 5. e6 Kd8 6. Kf6 Ke8 7. e7 Kd7 8. Kf7 Kd6 9. e8=Q 1-0
`;

/** Outlives the page, so that a visit to the board or to training does not lose it. */
const reviewed = signal<Annotation | null>(null);

export function ReviewPage() {
  const [facingPawns, setFacingPawns] = useState(false);
  const planning = useTask<{ source: PgnSource; men: number | undefined; plan: Plan }>();
  const review = useTask<void>();

  function annotate(source: PgnSource, men: number | undefined) {
    review.run(async (watch) => {
      reviewed.value = await (await tablebase).annotate(source, { men, ...watch });
    });
  }

  function start(source: PgnSource) {
    const men = facingPawns ? 6 : undefined;
    review.reset();
    planning.run(async ({ signal }) => {
      const plan = await (await tablebase).planPgn(source, { men, signal });
      if (plan.missing.length === 0 && !signal.aborted) annotate(source, men);
      return { source, men, plan };
    });
  }

  function startOver() {
    planning.reset();
    reviewed.value = null;
  }

  if (reviewed.value) return <Results annotation={reviewed.value} onClose={startOver} />;
  const planned = planning.value;
  return (
    <>
      <Heading
        title="Review"
        lead="Find every endgame move that changed the result, and the move that would have kept it. One game or thousands."
      />
      <PgnInput
        label="Paste a PGN, or drop a file on this page"
        placeholder={'[Event "…"]\n\n1. e4 e5 …'}
        action="Review"
        example={EXAMPLE}
        onSubmit={start}
      >
        <Check label="Include six men with facing pawns (slower)" value={facingPawns} onChange={setFacingPawns} />
      </PgnInput>
      <TaskStatus task={planning} doing="Reading the games" />
      {planned && planned.plan.missing.length > 0 && (
        <Card title="Tables needed first" lead={costInWords(planned.plan)}>
          <ul class="row">
            {[...new Set(planned.plan.missing.map(({ table }) => endingOfTable(table).split('-')[0]))].map((ending) => (
              <li key={ending} class="tag">
                {ending}
              </li>
            ))}
          </ul>
          <div class="row">
            <Button kind="primary" disabled={review.running} onClick={() => annotate(planned.source, planned.men)}>
              Get them and review
            </Button>
          </div>
        </Card>
      )}
      <TaskStatus task={review} doing="Reviewing the games" />
    </>
  );
}

import type { AlternativeKind, StudyReport } from 'endgame-tablebase';
import { useEffect, useRef, useState } from 'preact/hooks';
import { tablebase } from '../app/tablebase';
import { Board } from '../ui/board';
import { Check, Select, TextField } from '../ui/controls';
import { Card } from '../ui/page';
import { PgnInput, type PgnSource } from '../ui/pgn-input';
import { TaskStatus, useTask } from '../ui/task';

const EXAMPLE = `[Event "Barbier and Saavedra, 1895"]
[Result "1-0"]
[FEN "8/8/1KP5/3r4/8/8/8/k7 w - - 0 1"]

1. c7 Rd6+ 2. Kb5 Rd5+ 3. Kb4 Rd4+ 4. Kb3 Rd3+ 5. Kc2 Rd4 6. c8=R Ra4 7. Kb3 1-0
`;

const AIMS = { result: 'From the PGN', win: 'To win', draw: 'To draw' };

const KINDS: Record<AlternativeKind, string> = {
  cook: 'is a cook',
  dual: 'is a dual',
  rejoins: 'rejoins the line',
  'wastes-time': 'wastes time',
};

export function StudyCheck() {
  const [aim, setAim] = useState<keyof typeof AIMS>('result');
  const [rule50, setRule50] = useState(false);
  const [game, setGame] = useState('1');
  const task = useTask<{ report: StudyReport; rule50: boolean }>();

  function check(source: PgnSource) {
    const options = { rule50, aim: aim === 'result' ? undefined : aim, game: Number(game) || 1 };
    task.run(async (watch) => ({
      report: await (await tablebase).checkStudy(source, { ...options, ...watch }),
      rule50,
    }));
  }

  return (
    <>
      <PgnInput
        label="A study as PGN, with its solution as the main line"
        placeholder={'[FEN "…"]\n[Result "1-0"]\n\n1. c7 Rd6+ …'}
        action="Check the study"
        example={EXAMPLE}
        onSubmit={check}
      >
        <div class="fields">
          <Select label="Aim" options={AIMS} value={aim} onChange={setAim} />
          <TextField label="Number in the file" type="number" value={game} onChange={setGame} />
          <Check label="50-move rule" value={rule50} onChange={setRule50} />
        </div>
      </PgnInput>
      <TaskStatus task={task} doing="Checking the study" />
      {task.value && <Report {...task.value} />}
    </>
  );
}

function Report({ report, rule50 }: { report: StudyReport; rule50: boolean }) {
  const [fen, setFen] = useState(report.refutation?.fen ?? report.moves[0]?.fen ?? report.fen);
  const top = useRef<HTMLParagraphElement>(null);
  useEffect(() => top.current?.scrollIntoView({ block: 'center' }), []);

  return (
    <>
      <p ref={top} class={`notice ${report.sound === false ? 'problem' : ''}`} role="status">
        {report.summary}
      </p>
      <div class="with-aside">
        <Board fen={fen} metric="dtz" rule50={rule50} />
        <Card title={report.title} lead="Each move of the solution, and all others that work.">
          <ul class="rows">
            {report.moves.map(({ ply, move, works, alternatives, fen: before }) => (
              <li key={ply}>
                <button type="button" aria-current={before === fen} onClick={() => setFen(before)}>
                  <strong class="whole">{move}</strong>
                  <span class="row end">
                    {!works && <span class="tag warning">fails</span>}
                    {works && alternatives.length === 0 && <span class="tag good">only move</span>}
                    {alternatives.map(({ san, kind }) => (
                      <span key={san} class={`tag ${kind === 'cook' || kind === 'dual' ? 'warning' : ''}`}>
                        {san} {KINDS[kind]}
                      </span>
                    ))}
                  </span>
                </button>
              </li>
            ))}
          </ul>
        </Card>
      </div>
    </>
  );
}

import type { AlternativeKind, StudyMove, StudyReport } from 'endgame-tablebase';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { amend, route } from '../app/route';
import { Board } from '../ui/board';
import { plural } from '../ui/format';
import { Card } from '../ui/page';

const KINDS: Partial<Record<AlternativeKind, string>> = {
  cook: 'is a cook',
  dual: 'is a dual',
  rejoins: 'rejoins the line',
  'wastes-time': 'wastes time',
  undecided: 'is not decided',
};

function Unchecked({ alternatives }: Pick<StudyMove, 'alternatives'>) {
  const open = alternatives.filter(({ kind }) => kind === 'unchecked');
  return open.length > 0 ? <span class="tag">{plural(open.length, 'other move')} not checked</span> : null;
}

export function Report({ report, rule50 }: { report: StudyReport; rule50: boolean }) {
  const chosen = report.moves.find(({ ply }) => `${ply}` === route.value.query.get('ply'));
  const fen = chosen?.fen ?? report.refutation?.fen ?? report.moves[0]?.fen ?? report.fen;
  const top = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => top.current?.scrollIntoView({ block: 'center' }), [report]);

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
                <button type="button" aria-current={before === fen} onClick={() => amend({ ply: `${ply}` })}>
                  <strong class="whole">{move}</strong>
                  <span class="row end">
                    {works === false && <span class="tag warning">fails</span>}
                    {works === null && <span class="tag">not proved</span>}
                    {works && alternatives.length === 0 && <span class="tag good">only move</span>}
                    {alternatives
                      .filter(({ kind }) => KINDS[kind])
                      .map(({ san, kind }) => (
                        <span key={san} class={`tag ${kind === 'cook' || kind === 'dual' ? 'warning' : ''}`}>
                          {san} {KINDS[kind]}
                        </span>
                      ))}
                    <Unchecked alternatives={alternatives} />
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

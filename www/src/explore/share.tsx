import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { absolute, exploreLink } from '../app/route';
import { metric, rule50 } from '../app/settings';
import { tablebase } from '../app/tablebase';
import { Button, Check, Copyable, download } from '../ui/controls';
import { TaskStatus, useQuery } from '../ui/task';

/** `fen` is as the library writes it, so it holds nothing that HTML would read as markup. */
function snippet(fen: string, practice: boolean): string {
  const attributes = [
    `fen="${fen}"`,
    `mode="${practice ? 'practice' : 'explore'}"`,
    ...(metric.value === 'dtm' ? [] : [`metric="${metric.value}"`]),
    ...(rule50.value ? [] : ['rule50="false"']),
  ];
  return [
    `<script type="module" src="${absolute('embed/element.js')}"></script>`,
    `<endgame-board ${attributes.join(' ')}></endgame-board>`,
  ].join('\n');
}

export function ShareDialog({ fen, onClose }: { fen: string; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const [practice, setPractice] = useState(false);
  const line = useQuery(
    async (watch) => (await tablebase).mainlinePgn(fen, { metric: metric.value, rule50: rule50.value, ...watch }),
    [fen],
  );
  const pgn = line.value;

  return (
    <dialog ref={dialog} class="card" aria-label="Share this position" onClose={onClose}>
      <div class="stack loose">
        <div class="row apart">
          <h2>Share this position</h2>
          <Button kind="small" onClick={() => dialog.current?.close()}>
            Close
          </Button>
        </div>
        <Copyable label="Link" text={absolute(exploreLink(fen))} rows={2} />
        <Copyable label="Position as FEN" text={fen} />
        <TaskStatus task={line} doing="Following the best line" />
        {pgn !== undefined && (
          <Copyable label="Best line as PGN" text={pgn} rows={6}>
            <Button kind="small" onClick={() => download('best-line.pgn', pgn)}>
              Download
            </Button>
          </Copyable>
        )}
        <div class="stack">
          <Copyable label="Embed this position" text={snippet(fen, practice)} rows={4} />
          <Check label="As an exercise against the tablebase" value={practice} onChange={setPractice} />
        </div>
      </div>
    </dialog>
  );
}

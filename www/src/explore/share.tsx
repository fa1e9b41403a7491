import type { EndgameBoard } from 'endgame-tablebase/element';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { absolute } from '../app/route';
import { Button, Copyable, download } from '../ui/controls';
import { useDistances } from '../ui/distances';
import { SavePicture } from '../ui/save-picture';
import { TaskStatus, useQuery } from '../ui/task';
import { analysis, linkTo, settings } from './address';
import { bestLine } from './best-line';
import { EmbedForm } from './embed-form';
import { pgnOf } from './pgn';
import type { Shown } from './use-board';

function Pgn({ label, file, text }: { label: string; file: string; text: string }) {
  return (
    <Copyable label={label} text={text} rows={6}>
      <Button kind="small" label={`Download ${file}`} onClick={() => download(file, text)}>
        Download
      </Button>
    </Copyable>
  );
}

interface Props {
  shown: Shown;
  board: EndgameBoard;
  onClose: () => void;
}

export function ShareDialog({ shown: { fen, tree }, board, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const { metric, rule50 } = settings.value;
  const distances = useDistances(fen, 'The quickest line needs');
  const line = useQuery(
    (watch) => bestLine(fen, { metric, rule50, ...distances.options, ...watch }),
    [fen, distances.isAccepted],
  );
  const ownMoves = tree.moves.length ? pgnOf(tree) : undefined;

  return (
    <dialog ref={dialog} class="card" aria-label="Share this position" onClose={onClose}>
      <div class="stack loose">
        <div class="row apart">
          <h2>Share this position</h2>
          <Button kind="small" onClick={() => dialog.current?.close()}>
            Close
          </Button>
        </div>
        <Copyable label="Link" text={absolute(linkTo(analysis.value, { isShared: true }))} rows={2} />
        <Copyable label="Position as FEN" text={fen} />
        <SavePicture board={board} />
        {ownMoves && <Pgn label="Your moves as PGN" file="analysis.pgn" text={ownMoves} />}
        <TaskStatus task={line} doing="Following the best line" />
        {line.value && <Pgn label="Best line as PGN" file="best-line.pgn" text={line.value} />}
        {distances.notice}
        <EmbedForm fen={fen} drafts={{ 'your moves': ownMoves, 'the best line': line.value }} />
      </div>
    </dialog>
  );
}

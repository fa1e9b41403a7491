import { useLayoutEffect, useRef } from 'preact/hooks';
import { absolute } from '../app/route';
import { Button, Copyable, download } from '../ui/controls';
import { useCostGate } from '../ui/cost-gate';
import { TaskStatus, useQuery } from '../ui/task';
import { analysis, linkTo, settings } from './address';
import { lineFromProof, lineFromTables } from './best-line';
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
  /** Whether the solver has proved the position, so that it can give a line without tables. */
  isProved: boolean;
  onClose: () => void;
}

export function ShareDialog({ shown: { fen, tree }, isProved, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const { metric, rule50 } = settings.value;
  const gate = useCostGate(fen, metric, 'The quickest line');
  const line = useQuery(
    async (watch) => {
      if (gate.isOpen) return lineFromTables(fen, { metric, rule50, missing: gate.missing, ...watch });
      return gate.isKnown && isProved ? lineFromProof(fen, { rule50, signal: watch.signal }) : undefined;
    },
    [fen, gate.isOpen, gate.isKnown],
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
        {ownMoves && <Pgn label="Your moves as PGN" file="analysis.pgn" text={ownMoves} />}
        <TaskStatus task={line} doing="Following the best line" />
        {line.value && <Pgn label="Best line as PGN" file="best-line.pgn" text={line.value} />}
        {gate.notice}
        <EmbedForm fen={fen} drafts={{ 'your moves': ownMoves, 'the best line': line.value }} />
      </div>
    </dialog>
  );
}

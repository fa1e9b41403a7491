// DTM50: the quickest mate that the 50-move rule allows. No table holds it, so it is worked out when asked for.
import type { Answer, LegalMove } from 'endgame-tablebase';
import type { EndgameBoard } from 'endgame-tablebase/element';
import { tablebase } from '../app/tablebase';
import { Button } from '../ui/controls';
import { costInWords } from '../ui/cost';
import { TaskStatus, useQuery, useTask } from '../ui/task';
import { setupOf, sideToMove } from './setup';

const FIFTY_MOVES = 100;

const mateInWords = ({ category, fen }: Answer, plies: number) =>
  `${(category === 'win') === (sideToMove(fen) === 'White') ? 'White' : 'Black'} mates in ${Math.ceil(plies / 2)}`;

/** What it may take at most: whole DTM tables of the ending, and of all that it leads to. */
async function costOf(fen: string, signal: AbortSignal): Promise<string> {
  const tb = await tablebase;
  const { ending, men } = await tb.describe(fen);
  // With six men or castling, the ending's name alone does not say which tables hold the position.
  const subject = ending && men <= 5 && setupOf(fen).castlingRights.isEmpty() ? ending : fen;
  const plan = await tb.plan(subject, { metrics: ['dtm'], signal });
  const tables = plan.missing.length > 0 ? `It may need whole tables. ${costInWords(plan)} ` : '';
  return `${tables}${men > 4 ? 'With five men or more, solving can take minutes.' : ''}`;
}

interface Props {
  board: EndgameBoard;
  /** A position that is won or lost under the rule. */
  answer: Answer;
}

function Search({ board, answer }: Props) {
  const { fen } = answer;
  const cost = useQuery(({ signal }) => costOf(fen, signal), [fen]);
  const task = useTask<LegalMove[]>();
  const find = () =>
    task.run(async (watch) => (await (await tablebase).mainline(fen, { metric: 'dtm50', ...watch })).mainline);
  const line = task.value;
  const show = async (moves: LegalMove[]) => {
    const { ply } = board;
    if (await board.goToLine([...board.line.slice(0, ply), ...moves].map(({ uci }) => uci))) board.goTo(ply + 1);
  };
  return (
    <div class="stack">
      <p aria-live="polite" class={line ? undefined : 'hint'}>
        {line
          ? `Within the rule, ${mateInWords(answer, line.length)} (DTM50), starting with ${line[0]?.san}.`
          : `DTM50 is the quickest mate that the rule allows. ${cost.value ?? ''}`}
      </p>
      <TaskStatus task={task} doing="Finding the quickest mate" />
      {!task.running && !task.cancelled && (
        <Button kind="small" disabled={cost.running} onClick={line ? () => void show(line) : find}>
          {line ? 'Put its line on the board' : 'Find DTM50'}
        </Button>
      )}
    </div>
  );
}

export function QuickestMate({ board }: Pick<Props, 'board'>) {
  const { answer } = board;
  if (!answer) return null;
  const { category, checkmate, dtm, fen } = answer;
  // Past five men, a result may come from a capture into the tables while no table holds the position itself.
  if (checkmate || !answer.dtz || (category !== 'win' && category !== 'loss')) return null;
  if (!dtm || Math.abs(dtm) + setupOf(fen).halfmoves > FIFTY_MOVES) {
    return <Search key={fen} board={board} answer={answer} />;
  }
  return <p class="hint">Within the rule too, {mateInWords(answer, Math.abs(dtm))} (DTM50).</p>;
}

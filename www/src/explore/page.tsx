import { useEffect, useReducer, useState } from 'preact/hooks';
import { absolute, go, route } from '../app/route';
import { Board, bringIntoView, useKeys } from '../ui/board';
import { Button } from '../ui/controls';
import { Heading, Problem } from '../ui/page';
import { analysis, changeSettings, linkTo, settings } from './address';
import { Examples, Keys, Options } from './aside';
import { AssumptionsPanel, assumptionsForLink } from './assumptions';
import { Editor } from './editor';
import { EngineHint, lacksBestMove } from './engine-hint';
import { FenField } from './fen-field';
import { HeatMapPanel, useHeatMap } from './heat-map';
import { MovesCard, usePgn } from './moves-card';
import { isPgn } from './pgn';
import { QuickestMate } from './quickest-mate';
import { ShareDialog } from './share';
import { useBoard } from './use-board';
import { WhyChoice, WhyPanel } from './why';

/** Whoever explores may care which table is being made. */
const TEXTS = { progress: '{table}: {phase}' };

const ONE_COLUMN = '(width < 980px)';

export function ExplorePage() {
  return route.value.query.has('edit') ? <Editor analysis={analysis.value} /> : <AnalysisPage />;
}

function AnalysisPage() {
  const { fen, assume } = analysis.value;
  const { metric, rule50, why, flipped } = settings.value;
  const { element: board, shown, problem, onPosition, onTree } = useBoard();
  const [sharing, setSharing] = useState(false);
  const heat = useHeatMap(shown?.fen);
  const pgn = usePgn(fen);
  // The cards beside the board read what it knows, so they are drawn again whenever it knows more.
  const [, redraw] = useReducer<number, unknown>((count) => count + 1, 0);

  // On a phone these cards cover the foot of the window, and so perhaps a part of the board that they draw on.
  useEffect(() => {
    if ((heat.on || why) && matchMedia(ONE_COLUMN).matches) bringIntoView(board.current, 'board');
  }, [heat.on, !!why]);

  function open(text: string) {
    pgn.dismiss();
    if (text.startsWith(absolute('#/explore?'))) go(new URL(text).hash);
    else if (isPgn(text)) void pgn.read(text);
    else go(linkTo({ fen: text }));
  }

  useKeys({
    ArrowLeft: () => board.current?.back(),
    ArrowRight: () => board.current?.forward(),
    ' ': () => board.current?.playBest(),
    f: () => board.current?.flip(),
  });

  return (
    <>
      <Heading
        title="Every endgame, solved on your device"
        lead="Make a move, paste a FEN or a PGN, or set up a position. Results appear as they are proved."
      />
      <div class="row tools">
        <FenField fen={fen} onSubmit={open} />
        <a class="button primary" href={linkTo(analysis.value, { edit: true })}>
          Set up a position
        </a>
        <Button
          pressed={!!why}
          onClick={() => changeSettings({ why: why ? undefined : 'key-squares', heat: undefined })}
        >
          Why
        </Button>
        <Button pressed={heat.on} onClick={heat.toggle}>
          Heat map
        </Button>
        <Button disabled={!shown} onClick={() => setSharing(true)}>
          Share
        </Button>
      </div>
      {why && <WhyChoice />}
      <Problem>{pgn.problem ?? problem}</Problem>
      <div class="with-aside long">
        <Board
          element={board}
          metric={metric}
          showDtz
          rule50={rule50}
          labels={heat.labels}
          explain={why}
          orientation={flipped ? 'black' : 'white'}
          onendgame-flip={({ detail }) => changeSettings({ flipped: detail.orientation === 'black' })}
          texts={TEXTS}
          onendgame-position={onPosition}
          onendgame-answer={redraw}
          onendgame-solution={redraw}
          onendgame-tree={onTree}
          onendgame-move={pgn.dismiss}
          onendgame-select={({ detail }) => heat.pick(detail.square)}
        />
        <div class="stack loose">
          <div class="stack loose in-view">
            {why && shown && board.current && (
              <WhyPanel
                fen={shown.fen}
                board={board.current}
                isReady={!!(board.current.solution?.exact || board.current.answer)}
              />
            )}
            {heat.on && <HeatMapPanel heat={heat} />}
            {shown && board.current && lacksBestMove(board.current) && (
              <EngineHint key={`${shown.fen} ${rule50}`} board={board.current} fen={shown.fen} />
            )}
          </div>
          <Options fen={shown?.fen}>
            {rule50 && shown && board.current && <QuickestMate board={board.current} />}
          </Options>
          <MovesCard board={board.current} shown={shown} pgn={pgn} />
          {shown && (
            <AssumptionsPanel
              fen={shown.fen}
              json={assume}
              onChange={(next) => go(linkTo({ ...analysis.value, assume: assumptionsForLink(next) }))}
            />
          )}
          <Keys />
        </div>
        <Examples />
      </div>
      {sharing && shown && board.current && (
        <ShareDialog shown={shown} board={board.current} onClose={() => setSharing(false)} />
      )}
    </>
  );
}

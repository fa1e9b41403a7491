import type { EndgameBoard } from 'endgame-tablebase/element';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { exploreLink, fenForLink, fenFromLink, go, link, route } from '../app/route';
import { metric, rule50 } from '../app/settings';
import { Board, useKeys } from '../ui/board';
import { Button } from '../ui/controls';
import { Heading } from '../ui/page';
import { Examples, FIRST_POSITION, Keys, Options } from './aside';
import { Editor } from './editor';
import { FenField } from './fen-field';
import { HeatMapPanel, useHeatMap } from './heat-map';
import { ShareDialog } from './share';

export function ExplorePage() {
  const { query } = route.value;
  const fen = fenFromLink(query.get('fen') ?? '') || FIRST_POSITION;
  return query.has('edit') ? <Editor fen={fen} /> : <Analysis fen={fen} />;
}

/** The address is the one source of the position: the board follows it, and writes its moves to it. */
function Analysis({ fen }: { fen: string }) {
  const board = useRef<EndgameBoard>(null);
  const [shown, setShown] = useState<string>();
  const [sharing, setSharing] = useState(false);
  const heat = useHeatMap(shown);

  // The board answers a new address with the same position, tidied. That is no new step in the history.
  const following = useRef(true);
  useLayoutEffect(() => {
    const position = board.current?.position;
    following.current = position !== fen;
    setShown(position === fen ? fen : undefined);
  }, [fen]);

  function follow(position: string) {
    setShown(position);
    if (position !== fen) go(exploreLink(position), following.current ? 'replace' : 'push');
    following.current = false;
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
        lead="Make a move, paste a FEN or set up a position. Up to five men, every move gets its exact result."
      />
      <div class="row">
        <FenField fen={fen} onSubmit={(text) => go(exploreLink(text))} />
        <a class="button primary" href={link('explore', { fen: fenForLink(fen), edit: '1' })}>
          Set up a position
        </a>
        <Button pressed={heat.on} onClick={heat.toggle}>
          Heat map
        </Button>
        <Button disabled={!shown} onClick={() => setSharing(true)}>
          Share
        </Button>
      </div>
      <div class="with-aside">
        <Board
          element={board}
          fen={fen}
          metric={metric.value}
          rule50={rule50.value}
          labels={heat.labels}
          onendgame-position={({ detail }) => follow(detail.fen)}
          onendgame-select={({ detail }) => heat.pick(detail.square)}
        />
        <div class="stack loose">
          {heat.on && <HeatMapPanel heat={heat} />}
          <Options fen={shown} />
          <Keys />
        </div>
      </div>
      <Examples />
      {sharing && shown && <ShareDialog fen={shown} onClose={() => setSharing(false)} />}
    </>
  );
}

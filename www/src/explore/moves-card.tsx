import type { GameTree } from 'endgame-tablebase';
import type { EndgameBoard } from 'endgame-tablebase/element';
import { useState } from 'preact/hooks';
import { go } from '../app/route';
import { tablebase } from '../app/tablebase';
import { Button, CopyButton, download, FileButton, Select } from '../ui/controls';
import { messageOf } from '../ui/format';
import { Card } from '../ui/page';
import { linkTo } from './address';
import { mainLineOf, openingLineOf, pgnForLink, pgnOf } from './pgn';
import type { Shown } from './use-board';

/** Browsers take addresses of a megabyte or two. A game with long comments is far below this. */
const LONGEST_LINK = 500_000;

/** Reads PGN into the address. The other games of a file stay at hand until the visitor leaves the page. */
export function usePgn(fen: string) {
  const [games, setGames] = useState<GameTree[]>([]);
  const [chosen, setChosen] = useState(0);
  const [problem, setProblem] = useState<string>();

  function choose(index: number, game = games[index]) {
    setChosen(index);
    setProblem(game?.error?.message);
    if (!game?.fen) return;
    const line = openingLineOf(game);
    const moves = { from: game.fen, line: line.map(({ uci }) => uci), pgn: pgnForLink(game) };
    const target = linkTo({ fen: line.at(-1)?.fen ?? game.fen, ...moves });
    if (target.length > LONGEST_LINK) setProblem('This game is too long to open here. Shorten its comments.');
    else go(target);
  }

  async function read(source: string | File) {
    try {
      const tb = await tablebase;
      const warnings: string[] = [];
      let read = await tb.readGames(source, {
        onWarning: ({ message }) =>
          warnings.push(message.replace('give its encoding with the encoding option', 'save the file as UTF-8')),
      });
      // Moves with no FEN that do not start a game may be meant for the position on the board.
      if (read[0]?.error) {
        const fromHere = await tb.readGames(source, { fen }).catch(() => read);
        if ((fromHere[0]?.moves.length ?? 0) > read[0].moves.length) read = fromHere;
      }
      setGames(read);
      choose(0, read[0]);
      setProblem((before) => before ?? warnings[0]);
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return { games, chosen, problem, read, choose, dismiss: () => setProblem(undefined) };
}

interface Props {
  board: EndgameBoard | null;
  shown: Shown | undefined;
  pgn: ReturnType<typeof usePgn>;
}

export function MovesCard({ board, shown, pgn }: Props) {
  const { tree, path = [] } = shown ?? {};
  const text = tree?.moves.length ? pgnOf(tree) : undefined;
  const mainLine = tree ? mainLineOf(tree) : [];
  const isOnMainLine = path.slice(1).every((fen, ply) => fen === mainLine[ply]?.fen);
  return (
    <Card title="Moves" lead={text ? undefined : 'Every move that you try is kept. Paste a PGN to open it.'}>
      {pgn.games.length > 1 && (
        <Select<string>
          label="Game"
          options={Object.fromEntries(pgn.games.map(({ title }, index) => [index, `${index + 1}. ${title}`]))}
          value={`${pgn.chosen}`}
          onChange={(index) => pgn.choose(Number(index))}
        />
      )}
      <div class="row">
        {text && (
          <>
            <CopyButton label="Copy PGN" text={text} />
            <Button kind="small" onClick={() => download('analysis.pgn', text)}>
              Download PGN
            </Button>
            <Button kind="small" disabled={isOnMainLine} onClick={() => board?.promoteVariation()}>
              Make main line
            </Button>
            <Button kind="small" onClick={() => void board?.deleteMove()}>
              {path.length > 1 ? 'Delete from here' : 'Delete all moves'}
            </Button>
          </>
        )}
        <FileButton kind="small" label="Open a PGN" onFiles={([file]) => file && void pgn.read(file)} />
      </div>
    </Card>
  );
}

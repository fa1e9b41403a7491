import { EMPTY_FEN, makeBoardFen } from 'chessops/fen';
import type { Setup } from 'chessops/setup';
import type { Color, SquareName } from 'chessops/types';
import { parseSquare, squareFile } from 'chessops/util';
import { useState } from 'preact/hooks';
import { useKept } from '../app/kept';
import { go, route } from '../app/route';
import { tablebase } from '../app/tablebase';
import { endingInWords } from '../endings/names';
import { Board } from '../ui/board';
import { Button, Check, LARGEST_NUMBER, Select, TextField } from '../ui/controls';
import { messageOf } from '../ui/format';
import { Heading } from '../ui/page';
import { useQuery } from '../ui/task';
import { type Analysis, linkTo, settings } from './address';
import { EditorBoard } from './editor-board';
import { FenField } from './fen-field';
import { isPgn, openingLineOf } from './pgn';
import { type Direction, FILES, fenOf, mirrored, setupOf, shifted, swapped } from './setup';

/** Each castling right, with the square of its rook. */
const RIGHTS: [SquareName, string][] = [
  ['h1', 'White O-O'],
  ['a1', 'White O-O-O'],
  ['h8', 'Black O-O'],
  ['a8', 'Black O-O-O'],
];
const MOST_UNDONE = 100;
const ARROWS: Record<Direction, string> = { left: '←', up: '↑', down: '↓', right: '→' };
const EN_PASSANT = { '-': 'None', ...Object.fromEntries([...FILES].map((file) => [file, `On the ${file}-file`])) };

/** The square on which the side to move would capture en passant on a file. The file `-` has none. */
const enPassantSquare = (file: string, turn: Color) => parseSquare(file + (turn === 'white' ? 6 : 3));

/** Says in a sentence what the library makes of a setup, and gives its FEN if it is legal. */
async function judge(setup: Setup): Promise<{ legalFen?: string; text: string }> {
  try {
    const { fen, ending, men } = await (await tablebase).describe(fenOf(setup));
    const kept = setupOf(fen);
    const sentences = [
      ending ? `${endingInWords(ending)}.` : `No table holds these ${men} men, so the position is solved by itself.`,
      !kept.castlingRights.equals(setup.castlingRights) &&
        'A castling right without its king and rook at home is ignored.',
      kept.epSquare !== setup.epSquare && 'No pawn can capture en passant on that file, so it is ignored.',
    ];
    return { legalFen: fen, text: sentences.filter(Boolean).join(' ') };
  } catch (error) {
    return { text: messageOf(error) };
  }
}

/** Changes of the whole position. Trying them is how a player finds where a rule stops holding. */
function Transforms({ setup, edit }: { setup: Setup; edit: (setup: Setup) => void }) {
  return (
    <fieldset class="row transforms" aria-label="Change the whole position">
      {Object.entries(ARROWS).map(([direction, arrow]) => {
        const next = shifted(setup, direction as Direction);
        return (
          // A button that is `disabled` would drop the focus just as the men reach the edge.
          <button
            key={direction}
            type="button"
            class="button"
            aria-label={`Shift ${direction}`}
            title={`Shift all men ${direction}`}
            aria-disabled={!next}
            onClick={() => next && edit(next)}
          >
            {arrow}
          </button>
        );
      })}
      <Button onClick={() => edit(mirrored(setup))}>Mirror</Button>
      <Button onClick={() => edit(swapped(setup))}>Swap colours</Button>
    </fieldset>
  );
}

const asLinks = (value: unknown) => (Array.isArray(value) ? value.map(String) : undefined);

/** Until the position is changed, the address still has the moves of the analysis. */
export function Editor({ analysis }: { analysis: Analysis }) {
  const { fen } = analysis;
  const [earlier = [], setEarlier] = useKept(`${route.value.entry}/undo`, asLinks);
  const setup = setupOf(fen);
  const enPassant = setup.epSquare === undefined ? '-' : FILES.charAt(squareFile(setup.epSquare));
  const [unread, setUnread] = useState<string>();
  const [verdict, setVerdict] = useState<Awaited<ReturnType<typeof judge>>>({ text: '' });
  const { metric, rule50 } = settings.value;
  // The last verdict stays until the next, so that nothing flickers while men are dragged.
  useQuery(
    async ({ signal }) => {
      const next = await judge(setup);
      if (!signal.aborted) setVerdict(next);
    },
    [fen],
  );

  function edit(change: Partial<Setup>) {
    setUnread(undefined);
    const changed = fenOf({ ...setup, ...change });
    if (changed === fenOf(setup)) return;
    setEarlier([...earlier.slice(1 - MOST_UNDONE), location.hash]);
    go(linkTo({ fen: changed }, { edit: true }), 'replace');
  }

  function undo() {
    const last = earlier.at(-1);
    setEarlier(earlier.slice(0, -1));
    if (last) go(last, 'replace');
  }

  /** A game with a position of its own gives that, and a whole game its last. */
  async function pasteGame(text: string) {
    const [game] = await (await tablebase).readGames(text);
    if (!game?.fen || game.error) throw new Error(game?.error?.message);
    edit(setupOf(openingLineOf(game).at(-1)?.fen ?? game.fen));
  }

  /** The library reads every form of FEN, but only legal ones, and an illegal position is worth editing too. */
  async function paste(text: string) {
    if (isPgn(text)) return pasteGame(text).catch((error) => setUnread(messageOf(error)));
    try {
      edit(setupOf((await (await tablebase).describe(text)).fen));
    } catch (error) {
      if (setupOf(text).board.occupied.isEmpty()) setUnread(messageOf(error));
      else edit(setupOf(text));
    }
  }

  const setTurn = (turn: Color) => edit({ turn, epSquare: enPassantSquare(enPassant, turn) });
  const toggleRight = (rook: SquareName) => edit({ castlingRights: setup.castlingRights.toggle(parseSquare(rook)) });

  return (
    <>
      <Heading
        title="Set up a position"
        lead="Drag men onto the board, or pick one and tap its squares. Drag a man off the board to remove it. The results follow each change."
      />
      <div class="row">
        <FenField fen={fenOf(setup)} onSubmit={(text) => void paste(text)} />
        <Button disabled={earlier.length === 0} onClick={undo}>
          Undo
        </Button>
        <Button onClick={() => edit(setupOf(EMPTY_FEN))}>Clear</Button>
        <Button
          kind="primary"
          disabled={!verdict.legalFen}
          onClick={() => go(linkTo({ ...analysis, fen: fenOf(setup) }))}
        >
          Analyse
        </Button>
      </div>
      <div class="editor">
        <EditorBoard
          placement={makeBoardFen(setup.board)}
          onChange={(placement) => edit({ board: setupOf(placement).board })}
        />
        <section class="stack results" aria-label="Results">
          <Transforms setup={setup} edit={edit} />
          {verdict.legalFen && (
            <Board
              hideBoard
              fen={verdict.legalFen}
              metric={metric}
              showDtz
              rule50={rule50}
              onendgame-move={({ detail }) => edit(setupOf(detail.fen))}
            />
          )}
          <p class={unread || (verdict.text && !verdict.legalFen) ? 'notice problem' : 'hint'} role="status">
            {unread ?? verdict.text}
          </p>
        </section>
        <div class="card stack loose">
          <div class="fields">
            <Select
              label="Side to move"
              options={{ w: 'White', b: 'Black' }}
              value={setup.turn === 'white' ? 'w' : 'b'}
              onChange={(side) => setTurn(side === 'w' ? 'white' : 'black')}
            />
            <Select<string>
              label="En passant"
              options={EN_PASSANT}
              value={enPassant}
              onChange={(file) => edit({ epSquare: enPassantSquare(file, setup.turn) })}
            />
          </div>
          <TextField
            label="Clock: half-moves since a capture or pawn move"
            type="number"
            value={String(setup.halfmoves)}
            onChange={(text) =>
              text && edit({ halfmoves: Math.min(LARGEST_NUMBER, Math.max(0, Math.floor(Number(text)))) })
            }
          />
          <fieldset>
            <legend>Castling</legend>
            <div class="fields tight">
              {RIGHTS.map(([rook, label]) => (
                <Check
                  key={rook}
                  label={label}
                  value={setup.castlingRights.has(parseSquare(rook))}
                  onChange={() => toggleRight(rook)}
                />
              ))}
            </div>
          </fieldset>
        </div>
      </div>
    </>
  );
}

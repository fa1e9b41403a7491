// Keeps the board and the address in step. The board follows the address, and writes its own moves to it.
import type { GameTree } from 'endgame-tablebase';
import type { EndgameBoard } from 'endgame-tablebase/element';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { exploreLink, go, route } from '../app/route';
import { tablebase } from '../app/tablebase';
import { messageOf } from '../ui/format';
import { type Analysis, analysis, FIRST_POSITION, linkTo, settings } from './address';
import { assumptionsForLink } from './assumptions';
import { followMan, manOrKing } from './follow-man';
import { isPlainLine, pgnForLink, pgnFromLink } from './pgn';

/** The board's state when it last wrote the address. */
export interface Shown {
  fen: string;
  tree: GameTree;
  /** Each position from the start to the one shown. */
  path: string[];
}

const keyOf = ({ fen, from, line, pgn, assume }: Analysis) => JSON.stringify([fen, from, line, pgn, assume]);
const treeKeyOf = ({ fen, from, line, pgn }: Analysis) => JSON.stringify([from ?? fen, pgn ?? line]);

function analysisOn(board: EndgameBoard, { fen, tree }: Shown): Analysis {
  const assume = assumptionsForLink(board.assumptions);
  const isPlain = isPlainLine(tree);
  if (isPlain && tree.moves.length === 0) return { fen, assume };
  const line = (isPlain ? tree.moves : board.line.slice(0, board.ply)).map(({ uci }) => uci);
  const pgn = isPlain ? undefined : pgnForLink(tree);
  return { fen, from: tree.fen ?? fen, line: line.length ? line : undefined, pgn, assume };
}

/** Puts a tree of the address on the board. It gives the reason if only a part of it could be read. */
async function loadTree(board: EndgameBoard, { fen, from = fen, pgn }: Analysis, signal: AbortSignal) {
  board.assume = undefined;
  board.fen = from;
  board.restart();
  if (!pgn) return undefined;
  try {
    const [game] = await (await tablebase).readGames(pgnFromLink(pgn, from), { signal });
    if (game && !signal.aborted) await board.setTree(game);
    return game?.error?.message;
  } catch (error) {
    return messageOf(error);
  }
}

export function useBoard() {
  const element = useRef<EndgameBoard>(null);
  const [shown, setShown] = useState<Shown>();
  const [problem, setProblem] = useState<string>();
  const [state] = useState(() => ({
    /** The analysis that the board has, or none while it is being given another. */
    key: undefined as string | undefined,
    /** The earlier forms of the board's tree. Going back to one keeps the moves that were added since. */
    treeKeys: new Set<string>(),
    path: [] as string[],
  }));

  function write(how: 'push' | 'replace') {
    const board = element.current;
    const { position: fen, tree } = board ?? {};
    const { page, query } = route.value;
    if (!board || !fen || !tree?.fen || page !== 'explore' || query.has('edit')) return;
    const path = [tree.fen, ...board.line.slice(0, board.ply).map((move) => move.fen)];
    const now = analysisOn(board, { fen, tree, path });
    const man = settings.value.heat;
    const heat = man && manOrKing(how === 'push' ? followMan(man, state.path, path) : man, fen);
    Object.assign(state, { key: keyOf(now), path });
    state.treeKeys.add(treeKeyOf(now));
    setShown({ fen, tree, path });
    const target = linkTo(now, { heat });
    // A first visit keeps its short address.
    if (query.size > 0 || target !== exploreLink(FIRST_POSITION)) go(target, how);
  }

  async function open(board: EndgameBoard, wanted: Analysis, signal: AbortSignal) {
    let fault: string | undefined;
    if (!state.treeKeys.has(treeKeyOf(wanted))) {
      state.treeKeys.clear();
      fault = await loadTree(board, wanted, signal);
    }
    if (signal.aborted) return;
    const isLegal = await board.goToLine(wanted.line ?? []);
    if (signal.aborted) return;
    // A position that the line does not pass through takes the line's place.
    board.goTo(board.line.findIndex((move) => move.fen === wanted.fen) + 1);
    board.fen = wanted.fen;
    board.setAttribute('assume', wanted.assume ?? '');
    await board.goToLine(board.line.slice(0, board.ply).map(({ uci }) => uci));
    if (signal.aborted) return;
    setProblem(fault ?? (wanted.line && !isLegal ? 'The moves in this link cannot be played.' : undefined));
    state.key = keyOf(wanted);
    write('replace');
  }

  const wanted = analysis.value;
  useLayoutEffect(() => {
    if (!element.current || state.key === keyOf(wanted)) return;
    const opening = new AbortController();
    state.key = undefined;
    void open(element.current, wanted, opening.signal);
    return () => opening.abort();
  }, [keyOf(wanted)]);

  return {
    element,
    problem,
    shown: shown?.fen === wanted.fen ? shown : undefined,
    onPosition: () => state.key !== undefined && write('push'),
    /** After a variation is deleted or promoted, Back gives the tree as it was. */
    onTree() {
      state.treeKeys.clear();
      write('push');
    },
  };
}

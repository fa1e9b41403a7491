// Picks from reviewed games by player, ending and kind of mistake, and sums up a player's record.
import { refuse } from '../errors.js';
import type {
  EndingKind,
  EndingRecord,
  FindingKind,
  Review,
  ReviewedGames,
  ReviewFilter,
  ReviewSelection,
  Side,
  Stage,
} from '../results.js';
import * as check from './check.js';

const ENDINGS: EndingKind[] = ['pawn', 'knight', 'bishop', 'minor-piece', 'rook', 'rook-and-minor', 'queen'];
const KINDS: FindingKind[] = [
  'win-to-draw',
  'win-to-loss',
  'draw-to-loss',
  'win-to-less',
  'to-loss',
  'too-slow',
  'repetition',
  'resigned',
  'agreed-draw',
];

/** White's points for a result. Where Syzygy files leave a win in doubt, only the draw is counted. */
const POINTS: Partial<Record<string, number>> = { win: 1, loss: 0, '1-0': 1, '0-1': 0, '1/2-1/2': 0.5 };

const wordsOf = (name: string): string[] =>
  name
    .normalize('NFD')
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)
    ?.map((word) => word.replace(/\p{M}/gu, '')) ?? [];

type PlayerTest = (name: string) => boolean;

/**
 * Tells whether a name has every word that is wanted, in any order and case, with or without accents. If none of the
 * `names` has them whole, parts of words will do. So "Berg" does not find a Bergmann beside a Berg.
 */
export function playerTest(wanted: string, names: string[]): PlayerTest {
  const parts = wordsOf(wanted);
  const hasWords: PlayerTest = (name) => parts.every((part) => wordsOf(name).includes(part));
  return names.some(hasWords) ? hasWords : (name) => parts.every((part) => wordsOf(name).join(' ').includes(part));
}

/** Spells material so that the order of the sides and of their men does not matter. */
const sorted = (material: string): string =>
  material
    .toUpperCase()
    .split('V')
    .map((men) => [...men].sort().join(''))
    .sort()
    .join('v');

function endingTest(given: string | undefined): (part: Pick<Stage, 'ending' | 'material'>) => boolean {
  const name = check
    .text('ending', given ?? '')
    .trim()
    .toLowerCase()
    .replaceAll(' ', '-');
  if (!name) return () => true;
  if (/^k[qrbnp]*vk[qrbnp]*$/.test(name)) return ({ material }) => sorted(material) === sorted(name);
  if (ENDINGS.some((ending) => ending === name)) return ({ ending }) => ending === name;
  return refuse('ending', `men such as KRPvKR, or one of ${ENDINGS.join(', ')}`, given);
}

function sidesOf(game: Review, isPlayer: PlayerTest): Side[] {
  return (['white', 'black'] as const).filter((side) => isPlayer(game[side] ?? ''));
}

/** A game counts once for each family of endings that it passes through, with what it was worth on entering it. */
function recordOf(games: Review[], isPlayer: PlayerTest, isWanted: (stage: Stage) => boolean): EndingRecord[] {
  const rows = ENDINGS.map((ending) => ({ ending, games: 0, worth: 0, scored: 0, mistakes: 0 }));
  for (const game of games) {
    const scored = POINTS[game.result];
    if (scored === undefined) continue;
    for (const side of sidesOf(game, isPlayer)) {
      const own = (points: number) => (side === 'white' ? points : 1 - points);
      for (const row of rows) {
        const entry = game.stages.find((stage) => stage.ending === row.ending && isWanted(stage));
        if (!entry) continue;
        row.games++;
        row.worth += own(POINTS[entry.result] ?? 0.5);
        row.scored += own(scored);
        row.mistakes += game.mistakes.filter((found) => found.side === side && found.ending === row.ending).length;
      }
    }
  }
  return rows.filter((row) => row.games > 0);
}

/** Gives back what `review` gave, from its `games` and its `pgn`. Those two are plain data, which can be stored. */
export const restoreReview = ({ games, pgn }: Omit<ReviewedGames, 'select'>): ReviewedGames => new Reviews(games, pgn);

class Reviews implements ReviewedGames {
  constructor(
    readonly games: Review[],
    readonly pgn: string,
  ) {}

  select(given?: ReviewFilter): ReviewSelection {
    const filter = check.options(given);
    const player = check.text('player', filter.player ?? '').trim();
    const isPlayer = playerTest(
      player,
      this.games.flatMap(({ white, black }) => [white ?? '', black ?? '']),
    );
    const isEnding = endingTest(filter.ending);
    const kinds = check.texts('kinds', filter.kinds);
    for (const kind of kinds ?? []) check.choice('A kind of mistake', kind, KINDS);

    const games = this.games.flatMap((game) => {
      const sides = sidesOf(game, isPlayer);
      if (sides.length === 0 || (filter.ending && !game.stages.some(isEnding))) return [];
      const mistakes = game.mistakes.filter(
        (found) => sides.includes(found.side) && isEnding(found) && (kinds?.includes(found.kind) ?? true),
      );
      return { ...game, mistakes };
    });
    const shown = kinds ? games.filter(({ mistakes }) => mistakes.length > 0) : games;
    return {
      games: shown,
      record: player ? recordOf(games, isPlayer, isEnding) : [],
      exercises: shown
        .flatMap(({ mistakes }) => mistakes.flatMap(({ exercise }) => exercise ?? []))
        .sort((a, b) => b.teaches - a.teaches),
    };
  }
}

// Answers about positions. Rust never waits: it says which pages it lacks, and is asked again when it has them.
import type { Desk, GameReview } from '../../wasm/threaded/tablebase.js';
import type { Peer } from '../channel/peer.js';
import type { Bytes, DeskClient, SyzygyFile } from '../channel/protocol.js';
import type { TableId } from '../library/types.js';
import { catalogue } from './catalogue.js';
import { using, wasm } from './module.js';
import type { SyzygyBlocks } from './syzygy.js';

const CACHED_PAGE_BYTES = 64 * 1024 * 1024;
/** Other calls get their turn between batches. */
const GAMES_A_BATCH = 32;
const LACKING = Symbol();

function attempt<T>(question: () => T): T | typeof LACKING {
  try {
    return question();
  } catch (thrown) {
    if ((thrown as { code?: unknown }).code === 'lacking') return LACKING;
    throw thrown;
  }
}

export function deskMethods(client: Peer<DeskClient>, syzygy: SyzygyBlocks) {
  let desk: Desk;
  const supplied = new Set<TableId>();

  async function answer<T>(call: number, question: () => T | typeof LACKING): Promise<T> {
    for (;;) {
      // Wants that an earlier question noted and then did without must not make this one fetch or build.
      desk.takeWants();
      const result = attempt(question);
      if (result !== LACKING) {
        client.tell('used', desk.takeUsed());
        desk.trim(CACHED_PAGE_BYTES);
        return result;
      }
      const wants = desk.takeWants().map(([table, page]) => ({ table, page }));
      if (wants.length === 0) throw new Error('the prober lacks something, and wants nothing.');
      const pages = await client.call('pages', call, wants);
      for (const [index, { table, page }] of wants.entries()) {
        desk.supply(table, page, pages[index] as Bytes);
        supplied.add(table);
      }
    }
  }

  const questions = {
    wdl: (call: number, fen: string) => answer(call, () => desk.wdl(fen)),
    verdict: (call: number, fen: string, options: object) => answer(call, () => desk.verdict(fen, options)),
    probe: (call: number, fen: string, options: object) => answer(call, () => desk.probe(fen, options)),
    bestMove: (call: number, fen: string, options: object) => answer(call, () => desk.bestMove(fen, options)),
    stats: (call: number, table: TableId) => answer(call, () => desk.stats(table)),

    heatmap: (call: number, fen: string, square: string, options: object) =>
      answer(call, () => desk.heatmap(fen, square, options)),

    mainline: (call: number, fen: string, options: object) =>
      using(new wasm.Line(fen, options), (line) => answer(call, () => desk.mainline(line))),

    annotate: (call: number, pgn: Bytes, options: object) =>
      using(new wasm.Games(pgn), async (games) => {
        const count = games.count();
        const reviews: GameReview[] = [];
        for (let start = 0; start < count; start += GAMES_A_BATCH) {
          const end = Math.min(start + GAMES_A_BATCH, count);
          const batch: (GameReview | typeof LACKING)[] = Array(end - start).fill(LACKING);
          await answer(call, () => {
            for (const [index, review] of batch.entries()) {
              if (review === LACKING) batch[index] = attempt(() => desk.annotate(games, start + index, options));
            }
            return batch.includes(LACKING) ? LACKING : undefined;
          });
          reviews.push(...(batch as GameReview[]));
          await client.call('advance', call, end / count);
        }
        return reviews;
      }),
  };

  return {
    ...catalogue,
    ...questions,

    openDesk(): void {
      wasm.reportPanics();
      desk = new wasm.Desk();
    },

    /** These tables are new, or gone, or may be damaged. */
    noteTables(tables: { table: TableId; isStored: boolean }[]): void {
      for (const { table, isStored } of tables) {
        if (supplied.delete(table)) desk.forget(table);
        // The plain module reads no Syzygy files, so it need not know what is stored.
        desk.setStored?.(table, isStored);
      }
    },

    /** Whether it is a Syzygy table by its name. */
    addSyzygy: (file: SyzygyFile): boolean => desk.addSyzygy(file.name, file.size, syzygy.add(file)),
  };
}

export type DeskMethods = ReturnType<typeof deskMethods>;

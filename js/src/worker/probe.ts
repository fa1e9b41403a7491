// Questions about positions. Rust never waits: it says which pages it lacks, and is asked again when it has them.
import type { ProbeWorker, Review } from '../../wasm/threaded/tablebase.js';
import type { Peer } from '../rpc/peer.js';
import type * as Rpc from '../rpc/protocol.js';
import { limiter } from '../util/async.js';
import { distinct, type TableId } from '../util/table-id.js';
import { using, wasm } from './module.js';

const CACHED_PAGE_BYTES = 64 * 1024 * 1024;
const LACKING = Symbol();

function attempt<T>(question: () => T): T | typeof LACKING {
  try {
    return question();
  } catch (thrown) {
    if ((thrown as { code?: unknown }).code === 'lacking') return LACKING;
    throw thrown;
  }
}

export function probeMethods(tell: Peer<Rpc.WorkerEvents>['tell']) {
  let instance: ProbeWorker | undefined;
  const prober = (): ProbeWorker => (instance ??= new wasm.ProbeWorker());
  const supplied = new Set<TableId>();
  const inTurn = limiter(1);

  function supply(ranges: Rpc.RangeRead[]): void {
    for (const { table, start, end, bytes } of ranges) {
      prober().supply(table, start, end, bytes);
      supplied.add(table);
    }
  }

  /** The answer, or else the wants that the device cannot meet. */
  async function answerFromDevice<T>(read: Rpc.ReadPages, question: () => T | typeof LACKING) {
    for (;;) {
      // Bytes that an earlier question wanted and then did without must not make this one fetch or build.
      prober().takeWants();
      const result = attempt(question);
      for (const fault of prober().takeFaults?.() ?? []) tell('skipped', fault);
      if (result !== LACKING) {
        tell('used', prober().takeUsed());
        prober().trim(CACHED_PAGE_BYTES);
        return { result };
      }
      const wants = prober().takeWants();
      if (wants.length === 0) throw new Error('the prober lacks something, and wants nothing.');
      const ranges = await read(wants);
      if (!ranges) return { wants };
      supply(ranges);
    }
  }

  /**
   * Questions take turns, so that each finds the pages that those before it read, and a thousand at once cost what
   * they would one by one. A question that must wait for a build or for the network does so outside its turn.
   */
  async function answer<T>(
    read: Rpc.ReadPages,
    question: () => T | typeof LACKING,
    wantAhead?: () => void,
  ): Promise<T> {
    for (;;) {
      const outcome = await inTurn(() => answerFromDevice(read, question));
      if (!outcome.wants) return outcome.result;
      wantAhead?.();
      supply((await read(outcome.wants, prober().takeWants())) ?? []);
    }
  }

  /** Without a way to read tables, the rules alone answer. */
  function answerOrRules<T>(read: Rpc.ReadPages | null, question: (withTables: boolean) => T, wantAhead?: () => void) {
    return read ? answer(read, () => question(true), wantAhead) : question(false);
  }

  return {
    wdl: (fen: string, read: Rpc.ReadPages) => answer(read, () => prober().wdl(fen)),
    stats: (table: TableId, read: Rpc.ReadPages) => answer(read, () => prober().stats(table)),
    verdict: (fen: string, settings: Rpc.ProbeSettings, read: Rpc.ReadPages) =>
      answer(
        read,
        () => prober().verdict(fen, settings),
        () => prober().wantAhead(fen, settings),
      ),
    probe: (fen: string, settings: Rpc.ProbeSettings, read: Rpc.ReadPages) =>
      answer(
        read,
        () => prober().probe(fen, settings),
        () => prober().wantAhead(fen, settings),
      ),

    lookUp: (fen: string, settings: Rpc.ChoiceSettings, read: Rpc.ReadPages | null) =>
      answerOrRules(
        read,
        (withTables) => prober().lookUp(fen, settings, withTables),
        () => prober().wantAhead(fen, settings),
      ),
    heatmap: (fen: string, square: string, settings: Rpc.ProbeSettings, read: Rpc.ReadPages | null) =>
      answerOrRules(read, (withTables) => prober().heatmap(fen, square, settings, withTables)),
    explain: (fen: string, settings: Rpc.ExplainSettings, read: Rpc.ReadPages | null) =>
      answerOrRules(read, (withTables) => prober().explain(fen, settings, withTables)),
    study: (game: Rpc.GameText, settings: Rpc.StudySettings, proofs: Rpc.Proof[], read: Rpc.ReadPages | null) =>
      answerOrRules(read, (withTables) => prober().study(game, settings, proofs, withTables)),

    /** Every game is tried before any pages are read, so that one round serves them all. */
    review(games: Rpc.GameText[], settings: Rpc.ReviewSettings, dossier: Rpc.Dossier | null, read: Rpc.ReadPages) {
      const reviews: ([Review, Rpc.Inquiry | null] | typeof LACKING)[] = games.map(() => LACKING);
      return answer(read, () => {
        for (const [index, game] of games.entries()) {
          if (reviews[index] === LACKING) reviews[index] = attempt(() => prober().review(game, settings, dossier));
        }
        return reviews.every((review) => review !== LACKING) ? reviews : LACKING;
      });
    },

    /** These tables are new, or gone, or may be damaged. */
    noteTables(tables: { table: TableId; isStored: boolean }[]): void {
      for (const { table, isStored } of tables) {
        if (supplied.delete(table)) prober().forget(table);
        // The plain module reads no Syzygy files, so it need not know what is stored.
        prober().setStored?.(table, isStored);
      }
    },

    /** Whether it is a Syzygy table by its name. */
    addSyzygy: (file: Rpc.SyzygyFile): boolean => prober().addSyzygy(file.name, file.size, file.source),

    // The rest need no table.
    canonical: (ending: string) => wasm.canonicalEnding(ending),
    facts: (tables: readonly TableId[], threads: number): Rpc.TableFacts[] =>
      tables.map((table) => wasm.tableFacts(table, threads)),
    check: (read: Rpc.ReadPart) =>
      using(new wasm.FileCheck(), async (check) => {
        for (let index = 0, part = await read(0); part; part = await read(++index)) check.add(part);
        return check.finish();
      }),
    describe: (fen: string) => wasm.describe(fen),
    parseMove: (fen: string, text: string) => wasm.parseMove(fen, text),
    writeLine: (fen: string, sans: string[], comment: string, result: string) =>
      wasm.writeLine(fen, sans, comment, result),
    startPositions: (pgn: string) => using(new wasm.Games(pgn), (games) => games.startPositions()),
    readGames: (pgn: string, fen?: string) => using(new wasm.Games(pgn), (games) => games.trees(fen)),
    forecast: (game: Rpc.GameText) => wasm.forecast(game),
    pgnWarnings: (pgn: string) => using(new wasm.Games(pgn), (games) => games.warnings()),
    gameTexts: (pgn: string, only?: number) => using(new wasm.Games(pgn), (games) => games.texts(only)),
    tablesToProbe: (fen: string, settings: Rpc.ProbeSettings) => wasm.tablesTouched(fen, settings),
    tablesToAnnotate: (pgn: string, settings: Rpc.ReviewSettings) =>
      using(new wasm.Games(pgn), (games) => games.needs(settings)),
    bitbaseEndings: (endings: string[]) => distinct(endings.flatMap((ending) => wasm.Bitbase.endings(ending))),
  };
}

// Engines cannot wait for a worker, so a bitbase runs a module on the caller's own thread.
import * as wasm from '../../wasm/full/tablebase.js';
import { isFailure, outOfMemory, toError } from '../channel/failure.js';
import { TablebaseError } from '../errors.js';
import type { Bitbase, Side, Wdl } from '../results.js';
import { prepare } from './analysis.js';
import type { Call } from './call.js';
import * as check from './check.js';
import type { Session } from './session.js';

const CLASSES: readonly Wdl[] = ['loss', 'blessed-loss', 'draw', 'cursed-win', 'win'];
const NO_SQUARE = 64;
const BITS_A_MAN = 10;
const MEN_A_WORD = 3;

let instantiation: Promise<unknown> | undefined;

const explain = (thrown: unknown): unknown => (isFailure(thrown) ? toError(thrown) : thrown);
const isSquare = (square: unknown): square is number => ((square as number) & 63) === square;

function pack(square: number | undefined, piece = 0): number {
  if (!isSquare(square)) check.refuse('A square', 'a whole number from 0 to 63', square, 'illegal-position');
  const role = piece & 7;
  if ((piece & 15) !== piece || role === 0 || role === 7) {
    check.refuse('A piece', '1 to 6 for White or 9 to 14 for Black', piece, 'illegal-position');
  }
  return square | (piece << 6);
}

class Unpacked implements Bitbase {
  readonly endings: readonly string[];
  private planes: wasm.Bitbase | undefined;

  constructor(endings: readonly string[], planes: wasm.Bitbase) {
    this.endings = endings;
    this.planes = planes;
  }

  get bytes(): number {
    return this.planes?.bytes() ?? 0;
  }

  wdl(fen: string): Wdl {
    try {
      return CLASSES[this.open().probeFen(check.fen(fen)) + 2] as Wdl;
    } catch (thrown) {
      throw explain(thrown);
    }
  }

  probe(men: ArrayLike<number>, turn: Side, enPassant?: number): Wdl {
    if (turn !== 'white' && turn !== 'black') check.refuse('turn', 'white or black', turn);
    const passed = enPassant ?? NO_SQUARE;
    if (passed !== NO_SQUARE && !isSquare(passed)) check.refuse('enPassant', 'a square from 0 to 63', passed);
    const count = men?.length / 2;
    if (!Number.isInteger(count)) check.refuse('men', 'pairs of a square and a piece', men, 'illegal-position');
    if (count > 2 * MEN_A_WORD) throw new TablebaseError('too-many-men', 'A bitbase holds at most five men.');
    let first = 0;
    let second = 0;
    for (let index = 0; index < count; index++) {
      const man = pack(men[2 * index], men[2 * index + 1]);
      if (index < MEN_A_WORD) first = (first << BITS_A_MAN) | man;
      else second = (second << BITS_A_MAN) | man;
    }
    try {
      return CLASSES[this.open().probe(first, second, turn === 'white', passed) + 2] as Wdl;
    } catch (thrown) {
      throw explain(thrown);
    }
  }

  close(): void {
    this.planes?.free();
    this.planes = undefined;
  }

  private open(): wasm.Bitbase {
    if (!this.planes) throw new TablebaseError('unsupported', 'This bitbase has been closed.');
    return this.planes;
  }
}

export async function openBitbase(session: Session, call: Call, names: string[]): Promise<Bitbase> {
  const { analyst, library, platform, workshops } = session;
  const endings = await analyst.look('bitbaseEndings', await library.endings(names));
  const verdicts = endings.map((ending) => `${ending}.wdl`);
  await call.obtain(await analyst.look('tablesToRead', verdicts));
  const module = await platform.compile('full');
  instantiation ??= wasm.default({ module_or_path: module });
  await instantiation;

  const planes = new wasm.Bitbase();
  try {
    for (const ending of endings) {
      const table = `${ending}.wdl`;
      const job = await prepare(session, call, table, await analyst.look('tablesToRead', [table]));
      planes.insert(await workshops.run(job, (worker) => worker.call('unpack', ending)));
    }
  } catch (thrown) {
    planes.free();
    throw thrown instanceof WebAssembly.RuntimeError ? outOfMemory() : explain(thrown);
  }
  return new Unpacked(endings, planes);
}

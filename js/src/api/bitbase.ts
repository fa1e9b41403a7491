// Engines cannot wait for a worker, so a bitbase runs a module on the caller's own thread.
import * as wasm from '../../wasm/full/tablebase.js';
import { outOfMemory, refuse, TablebaseError } from '../errors.js';
import type { Bitbase, Side, Wdl } from '../results.js';
import { isFailure, toError } from '../rpc/failure.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';

const CLASSES: readonly Wdl[] = ['loss', 'blessed-loss', 'draw', 'cursed-win', 'win'];
const NO_SQUARE = 64;
const BITS_A_MAN = 10;
const MEN_A_WORD = 3;

let instantiation: Promise<unknown> | undefined;

const explain = (thrown: unknown): unknown => (isFailure(thrown) ? toError(thrown) : thrown);
const isSquare = (square: unknown): square is number => ((square as number) & 63) === square;

function pack(square: number | undefined, piece = 0): number {
  if (!isSquare(square)) refuse('A square', 'a whole number from 0 to 63', square, 'illegal-position');
  const role = piece & 7;
  if ((piece & 15) !== piece || role === 0 || role === 7) {
    refuse('A piece', '1 to 6 for White or 9 to 14 for Black', piece, 'illegal-position');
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
    if (turn !== 'white' && turn !== 'black') refuse('turn', 'white or black', turn);
    const passed = enPassant ?? NO_SQUARE;
    if (passed !== NO_SQUARE && !isSquare(passed)) refuse('enPassant', 'a square from 0 to 63', passed);
    const count = men?.length / 2;
    if (!Number.isInteger(count)) refuse('men', 'pairs of a square and a piece', men, 'illegal-position');
    if (count > 2 * MEN_A_WORD) throw new TablebaseError('too-many-men', 'A bitbase holds at most five men.');
    let first = 0;
    let second = 0;
    for (let index = 0; index < count; index++) {
      const man = pack(men[2 * index], men[2 * index + 1]);
      if (index < MEN_A_WORD) first = (first << BITS_A_MAN) | man;
      else second = (second << BITS_A_MAN) | man;
    }
    const planes = this.open();
    const isWhite = turn === 'white';
    const known = CLASSES[planes.tryProbe(first, second, isWhite, passed) + 2];
    try {
      return known ?? (CLASSES[planes.probe(first, second, isWhite, passed) + 2] as Wdl);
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
  const { fullProber, platform } = session;
  const endings = await fullProber.call('bitbaseEndings', await fullProber.call('endings', names));
  const verdicts = endings.map((ending) => `${ending}.wdl`);
  await call.obtain(await fullProber.call('tablesToRead', verdicts));
  const module = await platform.compile('full');
  instantiation ??= wasm.default({ module_or_path: module });
  await instantiation;

  const planes = new wasm.Bitbase();
  try {
    for (const ending of endings) {
      const table = `${ending}.wdl`;
      const needed = await fullProber.call('tablesToRead', [table]);
      planes.insert(await call.analyse(table, needed, (worker) => worker.call('unpack', ending)));
    }
  } catch (thrown) {
    planes.free();
    throw thrown instanceof WebAssembly.RuntimeError && wasm.isOutOfMemory() ? outOfMemory() : explain(thrown);
  }
  return new Unpacked(endings, planes);
}

// The data that passes between the caller's thread and its workers. The methods are in `worker/`.
import type { Forecast, GameText, Inquiry } from '../../wasm/threaded/tablebase.js';
import type * as Takes from '../options.js';
import type { Solution } from '../results.js';
import type { Bytes } from '../util/bytes.js';
import type { TableId } from '../util/table-id.js';
import type { Failure } from './failure.js';

export type { GameText, Inquiry };

/** A worker's first message, which shows that its script has loaded. */
export const HELLO = 'endgame-tablebase';

/** `plain` only builds and probes. `full` adds analysis and Syzygy files, and `threaded` adds threads to that. */
export type Variant = 'plain' | 'full' | 'threaded';

export interface Setup {
  variant: Variant;
  module: WebAssembly.Module;
  /** Only for the threaded module. */
  memory?: WebAssembly.Memory | undefined;
  stop?: StopSign | undefined;
}

/** A flag that is raised to cancel or, where no memory can be shared, a `blob:` URL that is revoked. */
export type StopSign = Int32Array | string;

/** What a worker tells its caller without being asked. */
export interface WorkerEvents {
  progress(isCompressing: boolean, fraction: number): void;
  /** An answer read these tables, perhaps from pages that the worker already had. */
  used(tables: TableId[]): void;
  /** A Syzygy file has turned out to be damaged. */
  skipped(message: string): void;
  crashed(failure: Failure): void;
}

/** Some bytes of a table's file. Both ends are multiples of 1 KiB, so `end` may lie past the end of the file. */
export type FileRange = { table: TableId; start: number; end: number };
export type RangeRead = FileRange & { bytes: Bytes };

/**
 * How the probe worker gets the bytes that it lacks. It first asks with `wants` alone, and gets them only if they are
 * all on this device. Failing that it asks again, adding those that it expects to want next, and that call may
 * build or download.
 */
export type ReadPages = (wants: FileRange[], ahead?: FileRange[]) => Promise<RangeRead[] | undefined>;

/** Gives the part of a file with this number, or nothing after the last. */
export type ReadPart = (index: number) => Promise<Bytes | undefined>;

export interface TableFacts {
  /** Every table that building this one reads. */
  inputs: TableId[];
  /** Estimates of the file's size, of the build's peak memory beside its inputs, and of its seconds on one thread. */
  bytes: number;
  memory: number;
  seconds: number;
}

/** Work that finds out as it goes which tables it reads gives this in place of a result, and is asked again. */
export type Lacking = { lacking: TableId };

/** A Syzygy file: a `File` in the browser, and a path under Node. */
export type SyzygyFile = { name: string; size: number; source: Blob | string };

// The options that Rust reads. They have been checked, and Rust has a default for each that is absent.
export type ProbeSettings = Pick<Takes.ProbeOptions, 'metrics' | 'rule50' | 'partial'>;
export type ChoiceSettings = Pick<
  Takes.SolveOptions,
  'style' | 'history' | 'seed' | 'metrics' | 'rule50' | 'finish'
> & {
  order?: Takes.DistanceMetric | undefined;
};
export type ReviewSettings = Pick<Takes.AnnotateOptions, 'rule50' | 'men'>;
/** What `solve` has answered to an inquiry of a review or a study. */
export type Proof = { inquiry: Inquiry; solution: Solution };
/** What has been found out about a game that is being reviewed. */
export type Dossier = { forecast: Forecast; proofs: Proof[] };
export type ExplainSettings = {
  topics: readonly string[];
  moves: string[] | null;
  thorough: boolean;
  rule50: boolean;
  memoryBytes?: number;
};
export type StudySettings = Pick<Takes.StudyOptions, 'aim' | 'side' | 'mateIn' | 'rule50'>;
export type VerifySettings = Pick<Takes.VerifyOptions, 'metrics' | 'seed'> & { sample?: number };
export type SearchFilter = Omit<Takes.SearchOptions, keyof Takes.RequestOptions | 'distance'> & {
  distance?: { min?: number; max?: number };
};

/** Squares are numbered from a1 = 0 and b1 = 1 to h8 = 63. */
export interface ProofSettings {
  inquiry: Inquiry;
  memoryBytes: number;
  confine: [man: number, squares: number[]][];
  still: number[];
  keep: number[];
  preventPromotion: readonly [white: boolean, black: boolean];
}

/** A pass over a whole table. */
export type ScanOrder =
  | { kind: 'zugzwangs'; ending: string }
  | { kind: 'search'; ending: string; filter: SearchFilter }
  | { kind: 'flat'; ending: string; metric: Takes.Metric; isWhite: boolean };

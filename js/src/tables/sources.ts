import type { Mirror } from '../mirror/mirror.js';
import type { RequestOptions } from '../options.js';
import type { BuildPool } from '../pool/build-pool.js';
import type { ReadPart, TableFacts } from '../rpc/protocol.js';
import type { TableStore } from '../store/table-store.js';
import type { TableWriter } from '../store/table-writer.js';
import type { TableId } from '../util/table-id.js';

/** What only the Rust core knows about tables. It answers without waiting for a build. */
export interface Catalogue {
  /** Only the memory of a build depends on its `threads`. */
  facts(tables: readonly TableId[], threads?: number): Promise<TableFacts[]>;
  /** Checks a whole file and says which table it is. */
  check(read: ReadPart): Promise<TableId>;
}

/** Where tables come from, and where they go. */
export interface Sources {
  readonly store: TableStore;
  readonly writer: TableWriter;
  readonly catalogue: Catalogue;
  readonly pool: Pick<BuildPool, 'threads' | 'smallBuildsAtOnce' | 'build'>;
  readonly mirror: Mirror | undefined;
}

export interface ObtainOptions extends RequestOptions {
  /** Names tables that will be wanted soon. One is built if a planned solve gives it anyway; none is ever fetched. */
  along?: (() => Promise<TableId[]>) | undefined;
  /** The caller will do without DTM, so a DTM table that a mirror lacks is `missing-table` and is not built. */
  isDtmOptional?: boolean | undefined;
  /** Hears of each stored table that the call has found damaged, and dropped. */
  onDamaged?: ((table: TableId) => void) | undefined;
}

/** Whether the policy lets nothing be built. */
export const onlyFetches = ({ missing }: RequestOptions): boolean => missing === 'fetch' || missing === 'pages';

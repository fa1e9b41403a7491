import type { BuildOrder, Catalogue, TableFile } from '../library/types.js';
import type { Platform } from './platform.js';
import { Workshops } from './workshops.js';

/** With fewer threads, even a small table has work for all of them. */
const LEAST_THREADS = 4;
const MOST_SIDE_BY_SIDE = 8;

/** Workshops for large tables, and beside them some of one thread each, in which small tables are built at once. */
export class Yard extends Workshops {
  readonly sideBySide: number;
  private readonly small: Workshops[];
  private readonly busy = new Set<Workshops>();

  constructor(platform: Platform, catalogue: Catalogue, threads?: number) {
    super(platform, catalogue, threads);
    this.sideBySide = this.threads < LEAST_THREADS ? 1 : Math.min(this.threads, MOST_SIDE_BY_SIDE);
    const count = this.sideBySide > 1 ? this.sideBySide : 0;
    this.small = Array.from({ length: count }, () => new Workshops(platform, catalogue, 1));
  }

  override async build(order: BuildOrder): Promise<TableFile[]> {
    const workshops = order.isSmall ? this.small.find((small) => !this.busy.has(small)) : undefined;
    if (!workshops) return super.build(order);
    this.busy.add(workshops);
    try {
      return await workshops.build(order);
    } finally {
      this.busy.delete(workshops);
      this.peakMemoryBytes = Math.max(this.peakMemoryBytes, workshops.peakMemoryBytes);
    }
  }

  override close(): void {
    super.close();
    for (const workshops of this.small) workshops.close();
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import type * as Library from 'endgame-tablebase';
import { type Metric, openTablebase, type Tablebase } from 'endgame-tablebase';
import type { Page } from 'playwright-core';
import { ProgressBar } from '../js/src/cli/progress.ts';
import { launchChromiumProfile } from '../tests/support/browser.ts';
import { dist, scratchFolder } from '../tests/support/paths.ts';
import { serve } from '../tests/support/server.ts';

/** What a function given to `page.evaluate` finds in the page. */
declare global {
  var library: typeof Library;
  var tb: Tablebase;
  interface Performance {
    measureUserAgentSpecificMemory(): Promise<{ bytes: number }>;
  }
}

/** The kinds of real positions: by their number of men, and pawn endings of six to ten. */
export const KINDS = ['5', 'pawns', '6', '7', '8'] as const;
export type Kind = (typeof KINDS)[number];

export interface Settings {
  threads: number;
  /** Tables that a benchmark needs but does not time are built here, once, and the page fetches them. */
  dir: string;
  endings?: string[];
  syzygy?: string;
  prophet?: string;
  /** The UCI engine that defends against `bestMove`. */
  engine: string;
  subtables: string;
  /** The `dist/` folder of another build, which is timed in turn with this one. */
  beside?: string;
  rounds: number;
  /** Which real positions `solve` is timed on, and where. */
  kinds: Kind[];
  every: number;
  places: ('chromium' | 'node')[];
  /** A PGN file of real games. */
  games?: string;
  /** The solving times for one game with which they are reviewed. */
  seconds: number[];
}

export interface Visit {
  threads?: number;
  isolated?: boolean;
  /** Another build of the package. */
  from?: string;
  /** Whether a timed build is done a second time in the same page. */
  isRepeated?: boolean;
  /** Tables that are in the page's storage at the start. Nothing else is. */
  stored?: string[];
}

const PAGE = `<!doctype html><script type="module">
  import * as library from './index.js';
  window.library = library;
</script>`;

/** A new browser keeps a core busy for a while with its own windows, which must not be timed. */
const BROWSER_START_MS = 1500;

/** Runs `work` with a new Chromium profile, whose storage is on disk and empty. */
export async function inNewProfile<Result>(work: (page: Page) => Promise<Result>): Promise<Result> {
  const profile = scratchFolder();
  const browser = await launchChromiumProfile(profile.path, ['--enable-blink-features=ForceEagerMeasureMemory']);
  try {
    const page = await browser.newPage();
    await sleep(BROWSER_START_MS);
    return await work(page);
  } finally {
    await browser.close();
    profile.remove();
  }
}

export class Lab {
  private readonly emptyFolder = scratchFolder();
  private readonly bar = new ProgressBar(process.stderr);

  constructor(readonly settings: Settings) {}

  /** Every table that an ending or a position takes, starting from nothing. */
  tablesFor(subjects: string[], metrics: Metric[]): Promise<string[]> {
    return this.inNode(async (tablebase) => {
      const plans = await Promise.all(subjects.map((subject) => tablebase.plan(subject, { metrics })));
      return [...new Set(plans.flatMap((plan) => plan.missing.map(({ table }) => table)))];
    });
  }

  /** For the untimed parts. Without `dir` nothing is stored. */
  async inNode<Result>(work: (tablebase: Tablebase) => Promise<Result>, dir = this.emptyFolder.path): Promise<Result> {
    const tablebase = await openTablebase({ dir, threads: this.settings.threads });
    try {
      return await work(tablebase);
    } finally {
      await tablebase.close();
    }
  }

  /** Runs `work` with a new folder that has these tables and no others. */
  async inFolderWith(stored: string[], work: (dir: string) => Promise<void>): Promise<void> {
    const folder = scratchFolder();
    try {
      if (stored.length > 0) {
        const archive = await this.inNode(
          (all) => all.ensure(stored).then(() => all.export(stored)),
          this.settings.dir,
        );
        await this.inNode((to) => to.import(archive), folder.path);
      }
      await work(folder.path);
    } finally {
      folder.remove();
    }
  }

  /** Runs `work` on a page that has `library` and a newly opened `tb`. */
  async visit<Result>(visit: Visit, work: (page: Page) => Promise<Result>): Promise<Result> {
    const { threads = this.settings.threads, isolated = true, from = dist, stored = [] } = visit;
    await this.buildMissing(stored);
    const pages = { 'index.html': PAGE };
    const server = await serve({ root: from, isolated, pages, mounts: { 'tables/': this.settings.dir } });
    try {
      return await inNewProfile(async (page) => {
        await page.goto(server.url);
        const real = await page.evaluate(openWith, { threads, stored });
        if (isolated && real !== threads) throw new Error(`The page has ${real} threads, not ${threads}`);
        return work(page);
      });
    } finally {
      await server.close();
    }
  }

  close(): void {
    this.emptyFolder.remove();
  }

  private async buildMissing(tables: string[]): Promise<void> {
    if (tables.length === 0) return;
    await this.inNode((tablebase) => tablebase.ensure(tables, { onProgress: this.bar.show }), this.settings.dir);
    this.bar.clear();
  }
}

async function openWith({ threads, stored }: { threads: number; stored: string[] }): Promise<number> {
  if (stored.length > 0) {
    const fetcher = await library.openTablebase({ mirror: 'tables/' });
    await fetcher.ensure(stored, { missing: 'fetch' });
    await fetcher.close();
  }
  globalThis.tb = await library.openTablebase({ threads });
  return tb.threads;
}

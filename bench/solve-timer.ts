// Times calls of `solve` by any build of the package, in Chromium or under Node.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Library from 'endgame-tablebase';
import { scratchFolder } from '../tests/support/paths.ts';
import type { Lab } from './lab.ts';

/** `seconds` is `Infinity` unless the result was proved within the limit. */
export type Timing = { seconds: number; category: string; stopped: string | null; work: Library.Work[] };
export type Timer = (fen: string, seconds: number) => Promise<Timing>;

type Question = { fen: string; seconds: number; open: Library.OpenOptions };
/** The `dist/` folder of a build, and all the tables that its store holds. */
type Setting = { from: string; stored: string[] };
type Place = (lab: Lab, setting: Setting, use: (time: Timer) => Promise<void>) => Promise<void>;

/** It is sent to a page too, so it finds the package in the global `library`. */
async function timeSolve({ fen, seconds, open }: Question): Promise<Timing> {
  const tablebase = await library.openTablebase(open);
  try {
    const [start, work] = [performance.now(), [] as Library.Work[]];
    const options = { seconds, moves: 'best', onWork: (shares: Library.Work[]) => work.push(...shares) } as const;
    const { exact, category, stopped } = await tablebase.solve(fen, options);
    const took = (performance.now() - start) / 1000;
    if (tablebase.threads !== open.threads) throw new Error(`It has ${tablebase.threads} threads, not ${open.threads}`);
    return { seconds: exact && took <= seconds ? took : Infinity, category, stopped, work };
  } finally {
    await tablebase.close();
  }
}

export const PLACES: Record<'chromium' | 'node', Place> = {
  chromium: (lab, setting, use) =>
    lab.visit(setting, (page) =>
      use((fen, seconds) => page.evaluate(timeSolve, { fen, seconds, open: { threads: lab.settings.threads } })),
    ),

  async node(lab, { from, stored }, use) {
    const build: typeof Library = await import(pathToFileURL(join(from, 'node.js')).href);
    const folder = scratchFolder();
    try {
      if (stored.length > 0) {
        const archive = await lab.inNode((all) => all.ensure(stored).then(() => all.export(stored)), lab.settings.dir);
        await lab.inNode((to) => to.import(archive), folder.path);
      }
      await use((fen, seconds) => {
        globalThis.library = build;
        return timeSolve({ fen, seconds, open: { threads: lab.settings.threads, dir: folder.path } });
      });
    } finally {
      folder.remove();
    }
  },
};

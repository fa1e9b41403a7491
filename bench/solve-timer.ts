// Times calls of `solve` by any build of the package, in Chromium or under Node.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Library from 'endgame-tablebase';
import type { Lab } from './lab.ts';

/** `seconds` is `Infinity` unless the result was proved within the limit. */
export type Timing = { seconds: number; category: string; stopped: string | null; work: Library.Work[] };
export type Timer = (fen: string, seconds: number, rule50?: boolean) => Promise<Timing>;

type Question = { fen: string; seconds: number; rule50: boolean | undefined; open: Library.OpenOptions };
/** The `dist/` folder of a build, and all the tables that its store holds. */
type Setting = { from: string; stored: string[] };
type Place = (lab: Lab, setting: Setting, use: (time: Timer) => Promise<void>) => Promise<void>;

/** It is sent to a page too, so it finds the package in the global `library`. */
async function timeSolve({ fen, seconds, rule50, open }: Question): Promise<Timing> {
  const tablebase = await library.openTablebase(open);
  try {
    const [start, work] = [performance.now(), [] as Library.Work[]];
    const onWork = (shares: Library.Work[]) => work.push(...shares);
    const options = { seconds, rule50, moves: 'best', finish: 'verdict', onWork } as const;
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
      use((fen, seconds, rule50) =>
        page.evaluate(timeSolve, { fen, seconds, rule50, open: { threads: lab.settings.threads } }),
      ),
    ),

  async node(lab, { from, stored }, use) {
    const build: typeof Library = await import(pathToFileURL(join(from, 'node.js')).href);
    await lab.inFolderWith(stored, (dir) =>
      use((fen, seconds, rule50) => {
        globalThis.library = build;
        return timeSolve({ fen, seconds, rule50, open: { threads: lab.settings.threads, dir } });
      }),
    );
  },
};

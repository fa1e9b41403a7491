import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../tests/support/paths.ts';

/** Prophet names a table by the side to move and then the other, such as KRKQ. We name the stronger side first. */
function ourName(table: string): string {
  const strength = (side: string) => [...side].map((man) => 'KQRBNP'.indexOf(man)).join('');
  const sides = table.split(/(?=K)/).sort((a, b) => b.length - a.length || strength(a).localeCompare(strength(b)));
  return sides.join('v');
}

/** Prophet's native DTM generator and prober: `gen_main.out` and `libprophet.so` in a folder of the user's. */
export class Prophet {
  constructor(
    private readonly folder: string,
    /** An empty folder for its tables. */
    private readonly tables: string,
  ) {
    for (const file of ['gen_main.out', 'libprophet.so']) {
      if (!existsSync(resolve(folder, file))) throw new Error(`There is no ${file} in ${folder}`);
    }
  }

  /**
   * The seconds that it takes to solve, check, compress and write each of the first endings of so many men. It cannot
   * be asked for one ending: it goes through all in an order of its own, and is stopped after `count` of them.
   */
  async generate(men: number, count: number, threads: number): Promise<Map<string, number>> {
    const generator = spawn(resolve(this.folder, 'gen_main.out'), [this.tables, String(men - 2), String(threads)], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const seconds = new Map<string, number>();
    let current: { ending: string; start: number } | undefined;
    const finish = () => {
      if (current?.ending.length !== men + 1) return;
      seconds.set(current.ending, (seconds.get(current.ending) ?? 0) + (performance.now() - current.start) / 1000);
    };
    try {
      for await (const line of createInterface(generator.stdout)) {
        const table = /^\d+\. (K\w+)$/.exec(line)?.[1];
        if (!table) continue;
        finish();
        if (seconds.size === count) return seconds;
        current = { ending: ourName(table), start: performance.now() };
      }
      throw new Error(`Prophet ended after ${seconds.size} endings of ${men} men`);
    } finally {
      generator.kill();
    }
  }

  /** The DTM of each position, which is 0 in a draw, and the milliseconds that its probe took. */
  probe(fens: string[]): { dtm: number; milliseconds: number }[] {
    const args = [join(root, 'bench', 'prophet-probe.py'), resolve(this.folder, 'libprophet.so'), this.tables];
    return JSON.parse(execFileSync('python3', args, { input: fens.join('\n'), encoding: 'utf8' }));
  }
}

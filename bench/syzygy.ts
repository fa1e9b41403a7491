import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchFolder } from '../tests/support/paths.ts';

/** Syzygy names the side with more men first, and then the one with the stronger men. */
function syzygyName(material: string): string {
  const strength = (side: string) => [...side].map((man) => 'KQRBNP'.indexOf(man)).join('');
  return material
    .split('v')
    .sort((a, b) => b.length - a.length || strength(a).localeCompare(strength(b)))
    .join('v');
}

/** Syzygy's native generator: `rtbgen` and `rtbgenp` in a folder of the user's. */
export class SyzygyGenerator {
  constructor(
    private readonly folder: string,
    /** Where the smaller WDL files that it reads are kept. Those that are missing are generated. */
    private readonly subtables: string,
    private readonly threads: number,
  ) {
    for (const program of ['rtbgen', 'rtbgenp']) {
      if (!existsSync(resolve(folder, program))) throw new Error(`There is no ${program} in ${folder}`);
    }
    mkdirSync(subtables, { recursive: true });
  }

  /** Seconds to solve, compress and write WDL and DTZ, with the smaller tables present. */
  time(ending: string): number {
    return this.generate(syzygyName(ending), []);
  }

  private generate(ending: string, options: string[]): number {
    const subtables = resolve(this.subtables);
    const output = scratchFolder();
    try {
      const program = resolve(this.folder, ending.includes('P') ? 'rtbgenp' : 'rtbgen');
      for (;;) {
        const start = performance.now();
        const { status, stderr, error } = spawnSync(program, ['--threads', String(this.threads), ...options, ending], {
          cwd: output.path,
          env: { ...process.env, RTBPATH: subtables, RTBWDIR: subtables },
          stdio: ['ignore', 'ignore', 'pipe'],
          encoding: 'utf8',
        });
        const seconds = (performance.now() - start) / 1000;
        if (status === 0) {
          this.keep(output.path, `${ending}.rtbw`);
          return seconds;
        }
        // It stops at the first table that it lacks. That run does not count.
        const lacking = /Missing table: (\w+)/.exec(stderr ?? '')?.[1];
        if (!lacking || existsSync(join(subtables, `${syzygyName(lacking)}.rtbw`))) {
          throw new Error(`${program} failed on ${ending}: ${error?.message ?? stderr}`);
        }
        console.error(`Syzygy needs ${syzygyName(lacking)} first; generating it, untimed, into ${subtables}`);
        this.generate(syzygyName(lacking), ['--wdl']);
      }
    } finally {
      output.remove();
    }
  }

  private keep(folder: string, file: string): void {
    const draft = join(this.subtables, `${file}.part`);
    copyFileSync(join(folder, file), draft);
    renameSync(draft, join(this.subtables, file));
  }
}

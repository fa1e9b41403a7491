// The store under load. Each job has a Node process of its own, with a small heap and few files allowed open.
import { execFile } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { dist, root, scratchFolder } from '../../tests/support/paths.ts';
import type { Lab } from '../lab.ts';
import { randomPositions } from '../positions.ts';
import { mebibytes, table } from '../report.ts';

const PROBES = 10_000;
const HEAP_MIB = 256;
const OPEN_FILES = 128;

const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
const PROBING = `
  import { readFileSync } from 'node:fs';
  import { openTablebase } from 'endgame-tablebase';
  const [dir, file, how] = process.argv.slice(1);
  const tb = await openTablebase({ dir });
  const fens = JSON.parse(readFileSync(file, 'utf8'));
  const probe = async (fen) => void (await tb.probe(fen, { missing: 'fail' }));
  if (how === 'at once') await Promise.all(fens.map(probe));
  else for (const fen of fens) await probe(fen);`;

/** The seconds of CPU, and the peak of resident memory in MiB, of Node with these arguments. */
async function usageOf(...args: string[]): Promise<[number, number]> {
  const node = [process.execPath, `--max-old-space-size=${HEAP_MIB}`, '--import', REPORT_USAGE, ...args];
  const shell = ['-c', `ulimit -n ${OPEN_FILES} && exec "$@"`, 'sh', ...node];
  const { stderr } = await promisify(execFile)('sh', shell, { cwd: root });
  const usage: NodeJS.ResourceUsage = JSON.parse(stderr.trim().split('\n').at(-1) ?? '');
  return [(usage.userCPUTime + usage.systemCPUTime) / 1e6, usage.maxRSS / 1024];
}

export async function storeLoad(lab: Lab): Promise<void> {
  const { dir, endings = ['KQvKR', 'KRvKP'] } = lab.settings;
  const scratch = scratchFolder();
  const [positions, archive] = [join(scratch.path, 'positions.json'), join(scratch.path, 'all.tables')];
  const command = (folder: string, action: string) =>
    usageOf(join(dist, 'cli.js'), 'archive', action, archive, '--dir', folder);
  try {
    const fens = await lab.inNode(async (tablebase) => {
      await tablebase.ensure(endings);
      return randomPositions(tablebase, endings, PROBES);
    }, dir);
    writeFileSync(positions, JSON.stringify(fens));
    const row = table('Job                  ', 'CPU s', 'Peak resident MiB');
    for (const how of ['in turn', 'at once']) {
      row(`${PROBES} probes ${how}`, ...(await usageOf('--input-type=module', '--eval', PROBING, dir, positions, how)));
    }
    const exported = await command(dir, 'export');
    const size = `${Math.round(mebibytes(statSync(archive).size))} MiB`;
    row(`Export of ${size}`, ...exported);
    row(`Import of ${size}`, ...(await command(join(scratch.path, 'imported'), 'import')));
  } finally {
    scratch.remove();
  }
}

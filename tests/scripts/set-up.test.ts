// The scripts on machines other than this one, which are faked.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { config, toolsFolder } from '../../scripts/toolchain.js';
import { root, scratchFolder } from '../support/paths.ts';

function buildUnderNode(version: string) {
  const fake = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '${version}' })`;
  const main = join(root, 'scripts', 'main.js');
  return spawnSync(process.execPath, ['--import', fake, main, 'build', '--help'], { encoding: 'utf8' });
}

test.each(['18.20.4', '20.18.3', '21.7.3', '22.0.0', '22.11.0'])('Node %s is refused with a message', (version) => {
  const { status, stdout, stderr } = buildUnderNode(version);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toMatch(new RegExp(`^Node ${version} cannot run the build, which needs .*20\\.19.*22\\.12.*\\n$`));
});

test.each(['20.19.0', '22.12.0', '24.1.0'])('Node %s is admitted', (version) => {
  expect(buildUnderNode(version)).toMatchObject({ status: 0, stdout: expect.stringContaining('--no-site') });
});

test('wasm-opt runs where npm has installed it as a .cmd file, as on Windows', () => {
  const cache = scratchFolder();
  onTestFinished(cache.remove);
  const packages = join(
    cache.path,
    basename(toolsFolder),
    'npm',
    `binaryen@${config.tools.binaryen}.0.0`,
    'node_modules',
  );
  for (const folder of ['.bin', 'binaryen/bin']) mkdirSync(join(packages, folder), { recursive: true });
  // None of these can be started by itself.
  writeFileSync(join(packages, '.bin', 'wasm-opt.cmd'), '@node "%~dp0\\..\\binaryen\\bin\\wasm-opt" %*');
  writeFileSync(join(packages, 'binaryen', 'package.json'), '{}');
  writeFileSync(join(packages, 'binaryen', 'bin', 'wasm-opt'), 'console.log(JSON.stringify(process.argv.slice(2)))');

  const args = ['-O3', 'C:\\My projects\\a & b.wasm'];
  const script = `import('./scripts/toolchain.js').then((tools) => tools.runBinaryen('wasm-opt', ${JSON.stringify(args)}))`;
  const env = { TABLEBASE_CACHE: cache.path, PATH: join(packages, '.bin') };
  const ran = spawnSync(process.execPath, ['--eval', script], { cwd: root, env, encoding: 'utf8' });
  expect(ran).toMatchObject({ status: 0, stdout: `${JSON.stringify(args)}\n` });
});

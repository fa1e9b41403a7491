// The manual's commands and Python run against the packed package, and the options that it names exist.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseManifest } from '../../js/src/store/manifest.ts';
import { start, tablebase } from '../cli/command.ts';
import { root } from '../support/paths.ts';
import { examplesIn, PAGES, quotedIn, TABLES } from './manual.ts';
import { newReader } from './reader.ts';

/** What would take minutes gives way to a smaller ending or sample. The commands and their options stay as written. */
const SMALLER: [RegExp, string][] = [
  [/--men [45]/g, '--men 3'],
  [/\bcommon\b/g, '3'],
  [/\bKRPvKR\b/g, 'KPvK'],
  [/verify$/, 'verify --sample 100'],
  [/verify KQvKR/, 'verify KRvK-K'],
  [/\bK(QvKR|BNvK)\b/g, 'KQvK'],
  [/8\/3k4\/8\/8\/8\/8\/1r5p\/R3K3/g, '8/3k4/8/8/8/8/8/R3K3'],
];

const isOfCheckout = (line: string) => /\bnpm |npx vitest/.test(line);
const linesOf = (code: string) =>
  code
    .trim()
    .split('\n')
    .map((line) => line.replace(/ +#.*/, ''));

test.each(examplesIn('sh').filter(({ code }) => !isOfCheckout(code)))('$place runs', async ({ code }) => {
  const { project, env } = await newReader(code.includes('verify') ? /^K[QR]vK\b/ : undefined);
  let address = '';
  for (const written of linesOf(code)) {
    const line = SMALLER.reduce((line, [large, small]) => line.replace(large, small), written);
    if (line === 'tablebase serve') {
      const { sofar } = start(['serve', '--port', '0', '--dir', join(env.XDG_CACHE_HOME, 'endgame-tablebase')]);
      await expect.poll(() => sofar.stdout).toMatch(/^http:.*\n/);
      address = sofar.stdout.trim();
      continue;
    }
    const command = line.replace('curl "http://127.0.0.1:9000', `curl --fail --noproxy '*' "${address}`);
    // With nothing on its input, the engine ends at once.
    expect(await project.run('sh', ['-c', `exec < /dev/null; ${command} && echo done`], env), line).toMatch(/done\n$/);
  }
});

test.each(examplesIn('console'))('$place prints what it shows', async ({ code }) => {
  const { project, env } = await newReader();
  const [command, ...printed] = code.split('\n');
  expect((await project.run('sh', ['-c', command.slice('$ '.length)], env)).trim()).toBe(printed.join('\n').trim());
});

test.for(examplesIn('python'))('$place gives what its comments say', async ({ code }, { skip }) => {
  const [, needed] = /^import (\w+)/.exec(code) ?? [];
  skip(spawnSync('python3', ['-c', `import ${needed}`]).status !== 0, `python3 does not have ${needed}`);
  const { project, env } = await newReader();
  await project.run('tablebase', ['export', 'KRvK'], env);
  // Such a comment ends with the value of its line.
  const checked = code.replace(/^( *)(?:print\((.*)\)|(table\S.*?)) +# (?:.* )?(\w+)$/gm, '$1assert str($2$3) == "$4"');
  expect(checked).toContain('assert');
  expect(await project.run('python3', ['-c', `${checked}\nprint('the end')`], env)).toBe('the end\n');
});

test('the commands of a checkout exist, with their options', () => {
  const { scripts } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const lines = examplesIn('sh').flatMap(({ code }) => linesOf(code).filter((line) => line.startsWith('npm ')));
  expect(lines).toContain('npm test');
  for (const line of lines) {
    const [, name] = /^npm (?:run )?(\S+)/.exec(line) ?? [];
    const help = spawnSync(`${scripts[name]} --help`, { cwd: root, shell: true, encoding: 'utf8' }).stdout;
    for (const word of [`Usage: npm run ${name}`, ...(line.match(/--\w\S*/g) ?? [])]) expect(help).toContain(word);
  }
});

test('the command line has every command and option that the manual names', async () => {
  const table = TABLES.find(({ page, header }) => page === 'cli.md' && header[0] === 'Command');
  const commands = quotedIn(table?.rows.map(([first]) => first).join() ?? '').map((usage) => usage.split(' ')[0]);
  expect(commands).toContain('probe');
  const helps = new Map<string, string>();
  for (const command of commands) helps.set(command, (await tablebase([command, '--help'])).stdout);
  for (const [command, help] of helps) expect(help).toContain(`Usage: tablebase ${command} `);

  const sections = [...PAGES['cli.md'].split(/^## /m), `serve\n${PAGES['server.md']}`, `uci\n${PAGES['uci.md']}`];
  for (const section of sections) {
    const named = commands.filter((command) => section.split('\n')[0].split(/\W+/).includes(command));
    const help = (named.length > 0 ? named : commands).map((command) => helps.get(command)).join();
    const options = quotedIn(section).flatMap((quoted) => /^--[\w-]+/.exec(quoted) ?? []);
    expect(options.filter((option) => !new RegExp(`${option}(?![\\w-])`).test(help))).toEqual([]);
  }
});

test('the engine has every option that the manual names', async () => {
  const table = TABLES.find(({ page, header }) => page === 'uci.md' && header[0] === 'Option');
  const { stdout } = await tablebase(['uci'], 'uci\nquit\n');
  const offered = [...stdout.matchAll(/^option name (.*) type/gm)].map(([, name]) => name);
  const named = quotedIn(table?.rows.map(([first]) => first).join() ?? '');
  expect(named).toContain('Hash');
  expect(offered).toEqual(expect.arrayContaining(named));
});

test.each(examplesIn('json'))('$place is a manifest', ({ code }) => {
  expect([...parseManifest(code.replace('<64 hex digits>', 'a'.repeat(64)), 'It').keys()]).toEqual(['KQvK.wdl']);
});

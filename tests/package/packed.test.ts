import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { publint } from 'publint';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { embedSizes } from '../../bench/size.ts';
import { root } from '../support/paths.ts';
import { ANSWER, FEN, Project } from './project.ts';

let project: Project;
beforeAll(async () => {
  project = await Project.withPackedPackage();
});
afterAll(() => project.remove());

test('builds a table and answers in Node, with threads', async () => {
  expect(await project.answer()).toEqual({ ...ANSWER, threads: 2 });
});

test('installs the command', async () => {
  const command = join(project.path, 'node_modules', '.bin', 'tablebase');
  const answer = JSON.parse(await project.run(command, ['probe', '--json', '--dir', 'tables', FEN]));
  expect(answer.dtm).toBe(ANSWER.dtm);
});

test('can be imported while rendering on a server, whichever build the bundler picks', async () => {
  const exported = await project.node(`
    import 'endgame-tablebase/element';
    import * as node from 'endgame-tablebase';
    import * as browser from 'endgame-tablebase/dist/index.js';
    console.log(JSON.stringify([Object.keys(node), Object.keys(browser)]));`);
  const [node, browser] = JSON.parse(exported);
  expect(node).toEqual(expect.arrayContaining(['openTablebase', 'TablebaseError']));
  expect(browser).toEqual(node);
});

test.each([
  ['bundler', 'esnext'],
  ['nodenext', 'nodenext'],
])('has exact types that need no other package, under %s resolution', async (moduleResolution, module) => {
  project.write(
    'typed.ts',
    `import { openTablebase, TablebaseError } from 'endgame-tablebase';
    import 'endgame-tablebase/element';
    const tb = await openTablebase({ threads: 2 });
    const answer = await tb.probe('${FEN}', { metrics: ['dtm'] });
    export const dtm: number | null = answer.dtm;
    export const code = (error: unknown): string => (error instanceof TablebaseError ? error.code : '');
    export const fen: string | null | undefined = document.querySelector('endgame-board')?.fen;
    // @ts-expect-error: no such metric
    await tb.probe('${FEN}', { metrics: ['dtx'] });
    // @ts-expect-error: no such category
    answer.category === 'won';
    // @ts-expect-error: a distance may be null
    answer.moves[0].dtz.toFixed();`,
  );
  const compilerOptions = {
    strict: true,
    skipDefaultLibCheck: true,
    noEmit: true,
    target: 'es2022',
    types: [],
    module,
    moduleResolution,
  };
  project.write('tsconfig.json', JSON.stringify({ compilerOptions, files: ['typed.ts'] }));
  expect(await project.run(process.execPath, [join(root, 'node_modules/typescript/bin/tsc')])).toBe('');
});

test('passes publint', async () => {
  const { messages } = await publint({ pkgDir: project.installed, pack: false, level: 'warning' });
  expect(messages).toEqual([]);
});

test('holds no path of the machine that built it', () => {
  const dist = join(project.installed, 'dist');
  const names = (path: string) => readdirSync(dist).filter((file) => readFileSync(join(dist, file)).includes(path));
  expect([...names(root), ...names(`${homedir()}/.`)]).toEqual([]);
});

test('keeps element, worker and plain module within 350 KiB gzipped', () => {
  const sizes = embedSizes(join(project.installed, 'dist'));
  const total = [...sizes.values()].reduce((sum, bytes) => sum + bytes);
  expect(total, JSON.stringify([...sizes])).toBeLessThanOrEqual(350 * 1024);
});

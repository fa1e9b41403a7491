// Programs written against the release still compile, and are told all that the release told them. They may be told more.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dist, root } from '../support/paths.ts';
import { fixture, recorded } from './fixtures.ts';
import { emptyFolder, mirrorOf, useOrigins } from './hosts.ts';
import { boardInPage, commandLine, exportedNames, libraryInNode, libraryInPage, packageFiles } from './transcripts.ts';

const newOrigin = useOrigins();
const mirror = () => mirrorOf(fixture('folder'));

test("the programs compile against today's types", () => {
  const tsc = [join(root, 'node_modules/typescript/bin/tsc'), '--project', join(root, 'tests/release/programs')];
  expect(spawnSync(process.execPath, tsc, { encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
});

test('every exported name is still there, with all its members', () => {
  const today = exportedNames(dist);
  const lost = Object.entries<string[]>(recorded('interface/names')).flatMap(([name, members]) =>
    today[name] ? members.filter((member) => !today[name]?.includes(member)).map((m) => `${name}.${m}`) : [name],
  );
  expect(lost).toEqual([]);
});

test('the package has the same entry points and file names', () => {
  expect(packageFiles(dist)).toMatchObject(recorded('interface/package'));
});

test('the library under Node', async () => {
  expect(await libraryInNode(dist, emptyFolder(), await mirror())).toMatchObject(recorded('interface/library'));
});

test('the library in Chromium', async () => {
  const { page } = await newOrigin();
  expect(await libraryInPage(page, '/today/', await mirror())).toMatchObject(recorded('interface/library'));
});

test('the board', async () => {
  const { page } = await newOrigin();
  expect(await boardInPage(page, '/today/', await mirror())).toMatchObject(recorded('interface/board'));
});

test('the command line', { timeout: 300_000 }, async () => {
  expect(await commandLine(dist, emptyFolder(), await mirror())).toMatchObject(recorded('interface/command-line'));
});

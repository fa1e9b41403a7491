// `npm run record:release`: builds the release, and has it write the fixtures again.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Argument, Command } from 'commander';
import type { Metric } from 'endgame-tablebase';
import type { Page } from 'playwright-core';
import { builtRelease } from '../../scripts/release.js';
import { launchChromium } from '../support/browser.ts';
import { scratchFolder } from '../support/paths.ts';
import { blankPage, close, libraryIn, openInNode, openInTab, serveOrigin } from './clients.ts';
import { dumpDatabase } from './database.ts';
import { fixture } from './fixtures.ts';
import { hashesOf } from './hashes.ts';
import { fill, listOf, METRICS, valuesIn } from './stored.ts';
import { boardInPage, commandLine, exportedNames, libraryInNode, packageFiles } from './transcripts.ts';

/** Each group is these endings in these metrics, with every table that they are built from and no earlier group has. */
const HASHED: Record<string, [endings: string[], metrics: Metric[]]> = {
  'up to four men': [['4'], METRICS],
  'castling rights': [['KRvK-Q', 'KRRvK-KQ', 'KRvKP-K', 'KRvKR-Qk'], METRICS],
  KRBvKR: [['KRBvKR'], ['dtz', 'dtm']],
  KBBvKN: [['KBBvKN'], ['dtz', 'dtm']],
  KRPvKR: [['KRPvKR'], ['dtz', 'dtm']],
  KNNvKP: [['KNNvKP'], ['dtz', 'dtm']],
};

/** Each of these is built from two dozen five-man tables, which the test takes from the release. */
const COSTLY = ['KRPvKP.wdl', 'KRPvKRP-d4d5.wdl', 'KRPvKRP-d4d5.dtz'];

interface Release {
  dist: string;
  /** A folder in which the release builds the tables that take long. */
  dir: string;
  /** An origin with the release's site at its root, its package in `released/`, `dir` in `tables/`, and `fixtures/`. */
  url: string;
  /** A blank page of that origin, with empty storage. */
  newPage(): Promise<Page>;
}

function save(name: string, value: unknown): void {
  mkdirSync(dirname(fixture(name)), { recursive: true });
  writeFileSync(fixture(`${name}.json`), `${JSON.stringify(value, null, 1)}\n`);
}

async function inEmptyFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const { path, remove } = scratchFolder();
  return work(path).finally(remove);
}

async function recordHashes({ dist, dir }: Release): Promise<void> {
  const { openTablebase } = await libraryIn(dist);
  const groups: Record<string, Record<string, string>> = {};
  await inEmptyFolder(async (empty) => {
    const [planner, builder] = [await openTablebase({ dir: empty }), await openTablebase({ dir })];
    for (const [group, [endings, metrics]] of Object.entries(HASHED)) {
      const tables = (await planner.plan(endings, { metrics })).missing
        .map(({ table }) => table)
        .filter((table) => !Object.values(groups).some((earlier) => table in earlier));
      await builder.ensure(tables, { missing: 'build' });
      groups[group] = hashesOf(dir, tables);
    }
    await builder.ensure(COSTLY, { missing: 'build' });
    await Promise.all([planner.close(), builder.close()]);
  });
  save('hashes', { groups, costly: hashesOf(dir, COSTLY) });
}

async function recordStores({ dist, url, newPage }: Release): Promise<void> {
  const mirror = `${url}tables/`;
  await inEmptyFolder(async (dir) => {
    const client = await openInNode(dist, { dir, mirror });
    await fill(client);
    save('contents', { list: await listOf(client), values: await valuesIn(client) });
    const archive = await client.run(async (tb) => (await tb.export()).arrayBuffer());
    writeFileSync(fixture('archive.tables'), Buffer.from(archive));
    await close(client);
    rmSync(fixture('folder'), { recursive: true, force: true });
    cpSync(dir, fixture('folder'), { recursive: true });
  });
  const page = await newPage();
  const tab = await openInTab(page, 'released/', { mirror });
  await fill(tab);
  await close(tab);
  save('database', await dumpDatabase(page, readFileSync(fixture('archive.tables'))));
}

/** A visitor solves one lesson, fails another, makes a list and changes every setting. */
async function recordLocalStorage({ url, newPage }: Release): Promise<void> {
  const page = await newPage();
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const play = async (lesson: string, moves: string[], outcome: string) => {
    await page.goto(`${url}#/train`);
    await page.getByRole('link', { name: lesson }).click();
    for (const move of moves) {
      await page.getByText('Your move.').first().waitFor();
      await page.getByLabel('Type a move').fill(move);
      await page.getByLabel('Type a move').press('Enter');
      await page.locator('[part=line]', { hasText: move }).waitFor();
    }
    await page.getByText(outcome).waitFor();
  };
  await play('The rook’s last steps', ['Rf1', 'Rf8#'], 'Solved, with no mistake');
  await play('Take the opposition', ['e4'], 'This one will come back');

  await page.goto(`${url}#/train/new-list`);
  await page.getByLabel('Name of the list').fill('Tuesday’s class');
  await page.getByLabel('One FEN on each line').fill('4k3/8/3K4/8/8/8/8/7R w\n8/4k3/4P3/3K4/8/8/8/8 b');
  await press('Make the list');
  await page.getByLabel('Link to share').waitFor();

  await page.goto(`${url}#/explore`);
  await page.getByLabel('Distance', { exact: true }).selectOption('dtc');
  await page.getByLabel('50-move rule', { exact: true }).uncheck();
  await page.goto(`${url}#/tables`);
  await page.getByLabel('Address').fill('https://mirror.invalid/tables/');
  await press('Set the mirror');
  save('local-storage', await page.evaluate(() => ({ ...localStorage })));
}

async function recordInterface({ dist, url, newPage }: Release): Promise<void> {
  const mirror = `${url}fixtures/folder/`;
  save('interface/names', exportedNames(dist));
  save('interface/package', packageFiles(dist));
  save('interface/library', await inEmptyFolder((folder) => libraryInNode(dist, folder, mirror)));
  save('interface/board', await boardInPage(await newPage(), '/released/', mirror));
  save('interface/command-line', await inEmptyFolder((folder) => commandLine(dist, folder, mirror)));

  const page = await newPage();
  await page.goto(`${url}#/train/drill?ending=KPvK&goal=win&level=hard&seed=1`);
  const drill = await page.locator('endgame-board[fen]').getAttribute('fen');
  await page.goto(`${url}#/train`);
  await page.getByRole('region', { name: 'The course' }).waitFor();
  const training = await page.locator('main a').evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  save('interface/site', { drill, training: [...new Set(training)] });
}

const RECORDERS = {
  hashes: recordHashes,
  stores: recordStores,
  'local-storage': recordLocalStorage,
  interface: recordInterface,
};

async function record(names: (keyof typeof RECORDERS)[], { dir }: { dir: string }): Promise<void> {
  const folder = builtRelease();
  const dist = join(folder, 'dist');
  const mounts = { 'released/': dist, 'tables/': dir, 'fixtures/': fixture('') };
  const origin = await serveOrigin({ root: join(folder, 'www', 'dist'), isolated: true, mounts });
  const browser = await launchChromium();
  const newPage = async () => {
    const context = await browser.newContext({ serviceWorkers: 'block', reducedMotion: 'reduce' });
    context.setDefaultTimeout(120_000);
    return blankPage(context, origin);
  };
  try {
    for (const name of names) {
      console.log(`Recording ${name}`);
      await RECORDERS[name]({ dist, dir, url: origin.url, newPage });
    }
  } finally {
    await Promise.all([browser.close(), origin.close()]);
  }
}

await new Command('npm run record:release --')
  .description('Have the release write the fixtures of tests/release again.')
  .addArgument(new Argument('[fixtures...]').choices(Object.keys(RECORDERS)).default(Object.keys(RECORDERS)))
  .requiredOption('--dir <folder>', 'where the release builds its tables; nothing else may have written there')
  .action(record)
  .parseAsync();

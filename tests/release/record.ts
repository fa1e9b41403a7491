// `npm run record:stores`: has a built checkout of a release fill its stores, and saves them as fixtures.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import type { Page } from 'playwright-core';
import { rangeHost } from '../library/range-host.ts';
import { launchChromium } from '../support/browser.ts';
import { scratchFolder } from '../support/paths.ts';
import { serve } from '../support/server.ts';
import { blankPage, close, openInNode, openInTab, serveOrigin } from './clients.ts';
import { dumpDatabase } from './database.ts';
import { fixture } from './fixtures.ts';
import { contentsOf, fillWithPinsAndPages } from './pins-and-pages.ts';

/** A pupil solves one lesson and is in the middle of another, with a hint. He has also begun to fill in two forms. */
async function useTheSite(page: Page, url: string) {
  const play = async (move: string) => {
    await page.getByText('Your move.').first().waitFor();
    await page.getByLabel('Type a move').fill(move);
    await page.getByLabel('Type a move').press('Enter');
    await page.locator('[part=line]', { hasText: move }).waitFor();
  };
  await page.goto(`${url}#/train/rook-on-the-edge`);
  for (const move of ['Rf1', 'Rf8#']) await play(move);
  await page.getByText('Solved, with no mistake').waitFor();

  await page.goto(`${url}#/review`);
  await page.getByLabel('Paste a PGN').fill('[White "Half typed"]');
  await page.goto(`${url}#/train/new-list`);
  await page.getByLabel('Name of the list').fill('Thursday’s class');
  await page.getByLabel('One FEN on each line').fill('4k3/8/3K4/8/8/8/8/7R w');

  await page.goto(`${url}#/train/take-the-opposition`);
  await play('Ke4');
  await page.waitForFunction(() => document.querySelector('endgame-board')?.line.length === 2);
  await page.getByText('Your move.').first().waitFor();
  await page.getByRole('button', { name: 'Hint' }).click();
  await page.getByText('This one will come back').waitFor();
  return page.evaluate(() => ({
    localStorage: { ...localStorage },
    sessionStorage: { ...sessionStorage },
    history: { state: history.state, hash: location.hash },
    line: document.querySelector('endgame-board')?.line.map(({ san }) => san),
  }));
}

async function record(checkout: string, name: string): Promise<void> {
  if (existsSync(fixture(name))) program.error(`${name} is recorded already, and a fixture is never changed.`);
  const save = (file: string, value: unknown) =>
    writeFileSync(fixture(`${name}/${file}.json`), `${JSON.stringify(value, null, 1)}\n`);
  const dist = resolve(checkout, 'dist');
  const [mirror, origin, browser] = await Promise.all([
    serve({ root: fixture('folder'), cors: true, fault: rangeHost().fault }),
    serveOrigin({ root: resolve(checkout, 'www', 'dist'), isolated: true, mounts: { 'release/': dist } }),
    launchChromium(),
  ]);
  const newPage = async () => blankPage(await browser.newContext({ serviceWorkers: 'block' }), origin);
  const scratch = scratchFolder();
  try {
    const site = await useTheSite(await newPage(), origin.url);
    const page = await newPage();
    const clients = {
      folder: await openInNode(dist, { dir: join(scratch.path, 'tables'), mirror: mirror.url }),
      database: await openInTab(page, 'release/', { mirror: mirror.url }),
    };
    const contents: Record<string, unknown> = {};
    for (const [store, client] of Object.entries(clients)) {
      await fillWithPinsAndPages(client);
      contents[store] = await contentsOf(client);
      await close(client);
    }
    mkdirSync(fixture(name));
    cpSync(join(scratch.path, 'tables'), fixture(`${name}/folder`), { recursive: true });
    save('database', await dumpDatabase(page, readFileSync(fixture('archive.tables'))));
    save('contents', contents);
    save('site', site);
  } finally {
    await Promise.all([browser.close(), origin.close(), mirror.close()]);
    scratch.remove();
  }
}

const program: Command = new Command('npm run record:stores --');
await program
  .description('Record what a release stores, into tests/release/fixtures/NAME.')
  .argument('<checkout>', 'a checkout of the release, in which `npm run build` has been run')
  .argument('<name>', "the release's commit")
  .action(record)
  .parseAsync();

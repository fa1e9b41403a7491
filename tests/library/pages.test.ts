import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type OpenOptions, openTablebase, type Progress } from 'endgame-tablebase';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { tablebase as command, jsonLines } from '../cli/command.ts';
import { launchChromium } from '../support/browser.ts';
import { serve } from '../support/server.ts';
import { type Line, rangeHost } from './range-host.ts';
import { ASKED, KEPT, openForTest, PAWN_RACE, type Sound, soundTables } from './real.ts';
import { serveSite, Tab } from './tab.ts';
import { folder, writeMirror } from './toy.ts';

const PAGES = { missing: 'pages' } as const;

let sound: Sound;

beforeAll(async () => {
  sound = await soundTables();
});

const without = (pattern: RegExp) =>
  Object.fromEntries(Object.entries(sound.files).filter(([table]) => !pattern.test(table)));

async function mirrorOf(line: Line = {}, files = sound.files, pagesInPart = 64) {
  const root = folder();
  const parts = writeMirror(root, files, pagesInPart);
  const { fault, traffic } = rangeHost(line);
  const server = await serve({ root, fault, cors: true });
  onTestFinished(server.close);
  const dir = folder();
  const open = (options: OpenOptions = {}) => openForTest({ dir, mirror: server.url, threads: 1, ...options });
  return { root, parts, server, traffic, dir, open };
}

test.each([64, 1])('an answer reads a fraction of its tables, from parts of %i pages', async (pagesInPart) => {
  const { traffic, open } = await mirrorOf({}, sound.files, pagesInPart);
  const tablebase = await open();
  const phases = new Set<string>();
  const answer = await tablebase.probe(PAWN_RACE, { ...PAGES, onProgress: ({ phase }) => phases.add(phase) });
  expect(answer).toEqual(sound.answers[PAWN_RACE]);
  expect(phases).toContain('downloading');
  expect(traffic.bytes).toBeLessThan((sound.files['KRvKP.dtm']?.length ?? 0) / 3);
  expect(await tablebase.list()).toEqual([]);
  const stored = await openForTest({ dir: (await mirrorOf()).root });
  expect(await tablebase.mainline(PAWN_RACE, PAGES)).toEqual(await stored.mainline(PAWN_RACE));
  expect(await tablebase.heatmap(PAWN_RACE, 'h1', PAGES)).toEqual(await stored.heatmap(PAWN_RACE, 'h1'));
});

test('pages are kept, answer offline, are completed by ensure, and go with remove', async () => {
  const { server, traffic, dir, open } = await mirrorOf();
  const first = await open();
  for (const fen of [PAWN_RACE, ASKED]) await first.probe(fen, PAGES);
  await first.close();

  server.requests.length = 0;
  const tablebase = await open();
  expect(await tablebase.probe(PAWN_RACE, PAGES)).toEqual(sound.answers[PAWN_RACE]);
  expect(await tablebase.probe(ASKED, { missing: 'fail' })).toEqual(sound.answers[ASKED]);
  expect(server.requests).toEqual([]);
  const { partial, usedBytes } = await tablebase.storage();
  const tableBytes = sound.files['KRvKP.dtm']?.length;
  expect(partial).toContainEqual({ table: 'KRvKP.dtm', bytes: expect.any(Number), tableBytes, source: server.url });
  expect(usedBytes).toBe(traffic.bytes);

  const partialTables = async () => (await tablebase.storage()).partial?.map(({ table }) => table);
  await tablebase.ensure('KRvKP.dtm', PAGES);
  expect(await tablebase.list()).toContainEqual(expect.objectContaining({ table: 'KRvKP.dtm', bytes: tableBytes }));
  expect(await partialTables()).not.toContain('KRvKP.dtm');
  await tablebase.remove('4');
  expect([await partialTables(), readdirSync(join(dir, 'pages'))]).toEqual([undefined, []]);
  await expect(tablebase.probe(ASKED, { missing: 'fail' })).rejects.toMatchObject({ code: 'missing-table' });
});

test.each([0, 60_000])('pages stay within a budget of %i bytes, and give way to tables', async (budgetBytes) => {
  const tablebase = await (await mirrorOf()).open({ budgetBytes });
  for (const fen of [PAWN_RACE, ASKED, KEPT]) {
    expect(await tablebase.probe(fen, PAGES)).toEqual(sound.answers[fen]);
    expect((await tablebase.storage()).usedBytes).toBeLessThanOrEqual(budgetBytes);
  }
  if (budgetBytes > 0) await tablebase.ensure('KQvKR.wdl', PAGES);
  expect((await tablebase.storage()).usedBytes).toBeLessThanOrEqual(budgetBytes);
});

const QUIRKS: Record<string, Line['quirk']> = {
  'ignores Range': (answer, file) => Object.assign(answer, { status: 200, headers: {}, body: file }),
  'hides Content-Range': (answer) => Object.assign(answer, { headers: {} }),
  'refuses ranges': (answer) => Object.assign(answer, { status: 416, headers: {}, body: Buffer.alloc(0) }),
  'takes ranges of the compressed file': (answer, file, from) => {
    answer.headers['Content-Encoding'] = 'gzip';
    answer.body = gzipSync(file).subarray(from, from + answer.body.length);
  },
  'sends other bytes than it says': (answer) => {
    answer.body = Buffer.from(answer.body).reverse();
  },
};

test.each(Object.keys(QUIRKS))('a host that %s still gives the right answer', async (name) => {
  const tablebase = await (await mirrorOf({ quirk: QUIRKS[name] }, sound.files, 2)).open();
  expect(await tablebase.probe(PAWN_RACE, PAGES)).toEqual(sound.answers[PAWN_RACE]);
});

test('in a browser, pages come from another origin whatever its quirks, and are kept in IndexedDB', async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const site = await serveSite();
  for (const quirk of [undefined, QUIRKS['takes ranges of the compressed file']]) {
    const { server } = await mirrorOf({ quirk });
    server.options.headers = { 'Access-Control-Expose-Headers': '' };
    const context = await browser.newContext();
    const tab = await Tab.open(context, site.url, { mirror: server.url });
    expect(await tab.probe(PAWN_RACE, 'pages')).toEqual(sound.answers[PAWN_RACE]);
    await tab.page.evaluate(() => tb.close());
    await server.close();
    const later = await Tab.open(context, site.url, { mirror: server.url });
    expect(await later.probe(PAWN_RACE, 'pages')).toEqual(sound.answers[PAWN_RACE]);
  }
});

describe('never a wrong value', () => {
  const spoil = (path: string) =>
    writeFileSync(
      path,
      readFileSync(path).map((byte, i) => (i > 2000 && i % 97 === 0 ? ~byte : byte)),
    );

  test('from a damaged mirror, which works again once it is mended', async () => {
    const { root, parts, open } = await mirrorOf();
    for (const path of parts['KRvKP.dtm'] ?? []) spoil(join(root, path));
    const tablebase = await open();
    await expect(tablebase.probe(PAWN_RACE, PAGES)).rejects.toMatchObject({ code: 'corrupt-table' });
    writeMirror(root, sound.files, 64);
    expect(await tablebase.probe(PAWN_RACE, PAGES)).toEqual(sound.answers[PAWN_RACE]);
  });

  test('from a mirror that lists one table as another', async () => {
    const files = { ...sound.files, 'KRvK.dtm': sound.files['KQvK.dtm'] ?? new Uint8Array() };
    const tablebase = await (await mirrorOf({}, files)).open();
    await expect(tablebase.probe(KEPT, PAGES)).rejects.toMatchObject({ code: 'corrupt-table' });
  });

  test('from kept pages that were damaged, or from a mirror that was rebuilt since', async () => {
    const { root, dir, open } = await mirrorOf();
    const first = await open();
    await first.probe(PAWN_RACE, PAGES);
    await first.close();
    for (const name of readdirSync(join(dir, 'pages'))) spoil(join(dir, 'pages', name));
    const tablebase = await open();
    expect(await tablebase.probe(PAWN_RACE, PAGES)).toEqual(sound.answers[PAWN_RACE]);
    await tablebase.wdl(ASKED, PAGES);
    rmSync(join(root, 'parts'), { recursive: true });
    writeMirror(root, sound.files, 1);
    expect(await tablebase.probe(ASKED, PAGES)).toEqual(sound.answers[ASKED]);
  });
});

test('a table that the mirror lacks is not built', async () => {
  const tablebase = await (await mirrorOf({}, without(/^KRvK\./))).open();
  await expect(tablebase.probe(KEPT, PAGES)).rejects.toMatchObject({ code: 'missing-table', table: 'KRvK.wdl' });
});

describe('a mirror without DTM', () => {
  const noDtm = () => ({ category: 'win', dtz: sound.answers[KEPT]?.dtz, dtm: null });

  test.each(['pages', 'fetch'] as const)('gives the rest under `%s`', async (missing) => {
    const { dir, server, open } = await mirrorOf({}, without(/dtm$/));
    const probed = await command(['probe', '--json', '--dir', dir, '--mirror', server.url, '--missing', missing, KEPT]);
    expect(jsonLines(probed)).toMatchObject([noDtm()]);
    const tablebase = await open();
    expect(await tablebase.bestMove(KEPT, { missing })).toMatchObject({ outcome: 'win', dtm: null });
    await tablebase.ensure('KQvK', { missing });
    expect((await tablebase.list()).map(({ table }) => table)).toEqual(expect.arrayContaining(['KQvK.dtz']));
    await expect(tablebase.ensure('KQvK.dtm', { missing })).rejects.toMatchObject({ code: 'missing-table' });
  });

  test.each(['auto', 'fetch', 'pages'] as const)(
    'gives tb.fetch the rest under `%s`, with nothing built',
    async (missing) => {
      const tablebase = await (await mirrorOf({}, without(/dtm$/))).open();
      expect(await (await tablebase.fetch(`/standard?fen=${KEPT}`, { missing })).json()).toMatchObject(noDtm());
      expect((await tablebase.list()).map(({ table }) => table)).not.toContain('KRvK.dtm');
    },
  );

  test('still answers offline from the pages that were kept', async () => {
    const { server, open } = await mirrorOf({}, without(/dtm$/));
    const first = await open();
    await first.probe(KEPT, PAGES);
    await Promise.all([first.close(), server.close()]);
    const tablebase = await open();
    expect(await tablebase.probe(KEPT, PAGES)).toMatchObject(noDtm());
    await expect(tablebase.probe(ASKED, PAGES)).rejects.toMatchObject({ code: 'network' });
  });
});

test('many probes at once ask the mirror for little more than they would in turn', async () => {
  const fens = [...'abdefgh'].flatMap((_, file) => Array(30).fill(`8/8/8/1k6/2p5/${file || ''}R${7 - file}/8/5K2 w`));
  const run = async (probeAll: (probe: (fen: string) => Promise<unknown>) => Promise<unknown>) => {
    const { traffic, server, dir } = await mirrorOf();
    const tablebase = await openTablebase({ dir, mirror: server.url });
    await probeAll((fen) => tablebase.probe(fen, PAGES).catch(({ code }) => expect(code).toBe('illegal-position')));
    await tablebase.close();
    return traffic.bytes;
  };
  const inTurn = await run(async (probe) => {
    for (const fen of fens) await probe(fen);
  });
  expect(await run((probe) => Promise.all(fens.map(probe)))).toBeLessThan(1.5 * inTurn);
});

describe('a mirror never holds the user up', () => {
  test.each([
    ['says nothing', /./, undefined],
    ['sends no part', /parts/, undefined],
    ['answers 429 for its manifest', /./, 429],
    ['answers 429 for its parts', /parts/, 429],
  ])('one that %s loses to a quick build, and is not asked again', async (_, paths, status) => {
    const { server, open } = await mirrorOf();
    server.options.fault = ({ url = '' }, response) =>
      paths.test(url) && (!status || !!response.writeHead(status, { 'Retry-After': '55' }).end());
    const tablebase = await open();
    const reports: Progress[] = [];
    expect(await tablebase.wdl(KEPT, { onProgress: (progress) => reports.push(progress) })).toBe('win');
    expect(await tablebase.list()).toMatchObject([{ table: 'KRvK.wdl', origin: 'built' }]);
    // Waiting for the mirror to the end would have taken a second attempt.
    expect(server.requests.filter((path) => paths.test(path))).toHaveLength(1);
    if (!status) expect(reports).toContainEqual(expect.objectContaining({ waitingFor: 'mirror' }));
  });

  test.each(['auto', 'fetch'] as const)('with waitForNetwork, `%s` pauses, says so, and resumes', async (missing) => {
    const { server, parts, open } = await mirrorOf({}, sound.files, 1);
    const [first, second] = parts['KQvKR.dtm'] ?? [];
    let isDown = true;
    server.options.fault = ({ url }, response) => isDown && url === second && !!response.destroy();
    const tablebase = await open();
    const onProgress = ({ waitingFor }: Progress) => {
      if (waitingFor === 'network') isDown = false;
    };
    await tablebase.ensure('KQvKR.dtm', { missing, waitForNetwork: true, onProgress });
    expect(isDown).toBe(false);
    expect(new Set((await tablebase.list()).map(({ origin }) => origin))).toEqual(new Set(['fetched']));
    expect(server.requests.filter((path) => path === first)).toHaveLength(1);
  });
});

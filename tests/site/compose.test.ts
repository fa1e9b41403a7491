import { expect, test } from 'vitest';
import { button, downloaded, headline, link, region, shows, upload, useChromium, visit } from './visit.ts';

useChromium();

const COOKED = '[Result "1-0"]\n[FEN "4k3/8/4K3/4P3/8/8/8/8 w - - 0 1"]\n\n1. Kd6 1-0';

test('zugzwangs are listed and exported as EPD', async () => {
  const { page } = await visit('#/compose/zugzwangs?ending=KPvK');
  await button(page, 'Find zugzwangs').click();
  await shows(page.getByRole('heading', { level: 2 }), /^80 mutual zugzwangs$/);
  const { name, buffer } = await downloaded(page, button(page, 'Download EPD'));
  expect(name).toBe('KPvK-zugzwangs.epd');
  expect(new Set(buffer.toString().trim().split('\n')).size).toBe(80);

  await page.getByLabel('Ending').fill('KXvK');
  await button(page, 'Find zugzwangs').click();
  await shows(page.getByRole('alert'), 'KXvK');
});

test('a search finds positions by distance and square', async () => {
  const { page } = await visit('#/compose/search');
  await page.getByLabel('Ending').fill('KRvK');
  await page.getByLabel('At least').fill('31');
  await page.getByLabel('Men on squares').fill('Ka1');
  await button(page, 'Find positions').click();
  await region(page, 'Positions found').getByRole('link').first().click();
  await shows(headline(page), 'White mates in 16');
  expect(page.url()).toMatch(/\/K\w*_w/);
});

test('the study check passes a sound study and names a cook', async () => {
  const { page } = await visit('#/compose');
  await button(page, 'Try an example').click();
  await shows(page.locator('main'), /Sound: .*2\. Kb5only move.*3\. Kb4Kb6 wastes time/);

  await page.getByLabel('A study as PGN').fill(COOKED);
  await button(page, 'Check the study').click();
  await shows(page.locator('main'), /Unsound.*Kf6 is a cook/);
});

test('an encoding that is chosen for one study is not applied to the next file', async () => {
  const { page } = await visit('#/compose');
  const open = (title: Buffer) =>
    upload(page.getByLabel('Choose a file'), 'study.pgn', Buffer.concat([title, Buffer.from(COOKED)]));
  await open(Buffer.from('[Event "\xc0\xed\xed\xe0"]', 'latin1'));
  await shows(page.locator('main'), 'Анна');
  await page.getByLabel('Encoding of the file').selectOption('windows-1252');
  await button(page, 'Check the study').click();
  await shows(page.locator('main'), 'Àííà');
  await open(Buffer.from('[Event "Réti"]'));
  await shows(page.locator('main'), 'Réti');
});

test('the study check gives no verdict where it cannot decide a move', async () => {
  const { page } = await visit('#/compose');
  await page.getByLabel('A study as PGN').fill('[FEN "8/5pk1/r5p1/8/8/6P1/1R3PK1/8 w"] 1. Rb7 1/2-1/2');
  await page.getByLabel('Seconds at most').fill('0');
  await button(page, 'Check the study').click();
  await shows(page.locator('main'), /Not decided: .*1\. Rb7not proved\d+ other moves not checked/);
});

test('the aim of a study may be a mate in so many moves', async () => {
  const { page } = await visit('#/compose');
  await page.getByLabel('A study as PGN').fill('[FEN "kbK5/pp6/1P6/8/8/8/8/R7 w"] 1. Ra6 bxa6 2. b7# 1-0');
  await page.getByLabel('Aim').selectOption('mate');
  await page.getByLabel('Moves to mate').fill('2');
  await button(page, 'Check the study').click();
  await shows(page.locator('main'), /Sound: White can mate in 2.*1\. Ra6only move/);
});

test('finds are still there, at the same place, after Back, a reload or a visit to another page', async () => {
  const { page } = await visit('#/compose/zugzwangs', { context: { viewport: { width: 390, height: 700 } } });
  const found = region(page, 'Positions found');
  await page.getByLabel('Ending').fill('KPvK');
  await button(page, 'Find zugzwangs').click();
  await shows(found, /^80 mutual zugzwangsDownload/);
  await button(page, 'Next').click();
  const tile = found.getByRole('link').nth(10);
  await tile.scrollIntoViewIfNeeded();
  const place = async () => [await tile.getAttribute('href'), (await tile.boundingBox())?.y];
  const before = await place();
  await tile.click();
  await headline(page).waitFor();
  await page.goBack();
  await expect.poll(place).toEqual(before);
  await page.reload();
  await expect.poll(place).toEqual(before);

  await link(page, 'Search').click();
  await link(page, 'Zugzwangs').click();
  await shows(found, '25–48 of 80');
  await link(page.getByRole('navigation'), 'Tables').click();
  await link(page.getByRole('navigation'), 'Compose').click();
  await shows(found, '25–48 of 80');
  await page.getByLabel('Ending').fill('KRvK');
  await shows(found, 'The form has changed');
});

test('a search says when it stopped at its limit, offers more, and is the same from its link', async () => {
  const { page } = await visit('#/compose/search');
  const found = region(page, 'Positions found');
  const lines = async () => `${(await downloaded(page, button(page, 'Download EPD'))).buffer}`.trim().split('\n');
  await page.getByLabel('Ending').fill('KRvK');
  await page.getByLabel('At most').fill('1');
  await page.getByLabel('50-move rule').uncheck();
  await button(page, 'Find positions').click();
  await shows(found, /^The first 100 positions.*There are more than 100/);
  const first = await lines();
  expect(first).toHaveLength(100);

  // There are 1,512 mates in one, and each has seven mirror images.
  await button(page, 'Find up to 1,000').click();
  await shows(found, /^189 positionsDownload/);
  expect((await lines()).slice(0, 100)).toEqual(first);
  expect(await found.textContent()).not.toContain('more than');

  const other = (await visit(new URL(page.url()).hash)).page;
  await shows(region(other, 'Positions found'), /^189 positionsDownload/);
  expect(await other.getByLabel('50-move rule').isChecked()).toBe(false);
});

test('a study keeps its text, its options and its report', async () => {
  const { page } = await visit('#/compose');
  const text = page.getByLabel('A study as PGN');
  await text.fill(COOKED);
  await page.reload();
  await expect.poll(() => text.inputValue()).toBe(COOKED);
  await page.getByLabel('Aim').selectOption('win');
  await button(page, 'Check the study').click();
  await shows(page.locator('main'), 'Kf6 is a cook');

  const other = (await visit(new URL(page.url()).hash)).page;
  await shows(other.locator('main'), 'Kf6 is a cook');
  expect(await other.getByLabel('Aim').inputValue()).toBe('win');

  await text.fill(`{A note} ${COOKED}`);
  await link(page.getByRole('navigation'), 'Train').click();
  await page.goBack();
  await shows(page.locator('main'), /The form has changed.*Kf6 is a cook/);
  expect(await text.inputValue()).toBe(`{A note} ${COOKED}`);
});

test('a file of studies is chosen once for all of them, and only another tab asks for it again', async () => {
  const { page } = await visit('#/compose');
  await upload(
    page.getByLabel('Choose a file'),
    'two.pgn',
    Buffer.from(`${COOKED}\n\n${COOKED.replace('Kd6', 'Kf6')}`),
  );
  await shows(page.locator('main'), /two\.pgn.*Kf6 is a cook/);
  await page.getByLabel('Number in the file').fill('2');
  await button(page, 'Check the study').click();
  await shows(page.locator('main'), 'Kd6 is a cook');
  await page.goBack();
  await shows(page.locator('main'), 'Kf6 is a cook');
  await page.reload();
  await shows(page.locator('main'), /two\.pgn.*Kf6 is a cook/);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await shows(other.locator('main'), 'Choose it again');
});

test('the flat export is a NumPy file', async () => {
  const { page } = await visit('#/compose/export');
  await page.getByLabel('Ending').fill('KRvK');
  const { name, buffer } = await downloaded(page, button(page, 'Download .npy'));
  expect(name).toBe('KRvK.dtm.white.npy');
  expect(buffer.toString('latin1', 0, 6)).toBe('\x93NUMPY');
  const values = new Int16Array(new Uint8Array(buffer.subarray(10 + buffer.readUInt16LE(8))).buffer);
  expect(values.reduce((most, value) => Math.max(most, value))).toBe(16);
});

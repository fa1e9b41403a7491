import { expect, test } from 'vitest';
import { button, downloaded, headline, region, shows, useChromium, visit } from './visit.ts';

useChromium();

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

  await page.getByLabel('A study as PGN').fill('[Result "1-0"]\n[FEN "4k3/8/4K3/4P3/8/8/8/8 w - - 0 1"]\n\n1. Kd6 1-0');
  await button(page, 'Check the study').click();
  await shows(page.locator('main'), /Unsound.*Kf6 is a cook/);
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

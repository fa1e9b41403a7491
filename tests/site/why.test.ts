import { expect, test } from 'vitest';
import { axeViolations } from '../support/browser.ts';
import { button, downloaded, region, shows, useChromium, visit } from './visit.ts';

useChromium();

test('the Why view explains a position, keeps its choice in the address, and saves the diagram', async () => {
  const { page } = await visit('#/explore?fen=8/k7/3p4/p2P1p2/P2P1P2/8/8/K7_w');
  await button(page, 'Why').click();
  await shows(page.locator('[part=legend]'), 'Key squares for White (×): b5, g5, h5.');
  await shows(region(page, 'Why'), /White, who has to move, wins.*White draws.*1c4b6.*Kb2\? It walks into a zugzwang/);
  await button(page, 'Corresponding squares').press('Enter');
  await page.reload();
  await shows(page.locator('[part=legend]'), '1: c4 – b6; 2: d1/d3 – c7');
  await shows(region(page, 'Why'), '1c4b6');
  expect(await axeViolations(page)).toEqual([]);

  const svg = (await downloaded(page, button(page, 'Save diagram as SVG'))).buffer.toString();
  expect(svg).toMatch(/^<svg.*>2,6<\/text>/);
  const png = (await downloaded(page, button(page, 'Save diagram as PNG'))).buffer;
  expect(png.subarray(1, 4).toString()).toBe('PNG');

  await button(page, 'Heat map').click();
  await expect.poll(() => page.locator('[part=legend]').count()).toBe(0);
});

test('a lesson of the course draws its squares', async () => {
  const { page } = await visit('#/train/see-the-opposition');
  await shows(page.locator('[part=legend]'), 'e4 – e6');
});

test('homework keeps its task, its reason and its history in a list, and when it comes back', async () => {
  const { page } = await visit('#/review');
  const repeated = '[FEN "8/8/8/4k3/8/8/8/R3K3 w"] 1. Ra2 Kd5 2. Ra1 Ke5 3. Ra2 Kd5 4. Ra1 Ke5 1/2-1/2';
  const hung = '[White "Careless"] [FEN "8/8/8/8/8/4k3/R7/K7 w"] 1. Re2+ *';
  const forfeit = '[Termination "Time forfeit"] [FEN "8/8/8/4k3/8/8/8/R3K3 w"] 1. Ra4 Kd5 0-1';
  await page.getByLabel('Paste a PGN').fill([hung, repeated, forfeit].join('\n\n'));
  await button(page, 'Review').click();
  await button(page, 'Get them and review').click();
  await shows(region(page, 'Games'), /2\. .*1\. Careless.*Exact for 2 half-moves/);
  await button(page, /Exact for 2/).click();
  await shows(page.locator('main'), 'White lost on time in a won position.');

  await button(page, 'Train on 2 mistakes').click();
  await page.getByRole('link', { name: 'Start' }).click();
  for (const _attempt of ['first', 'repeated']) {
    await shows(region(page, 'Your task'), 'The game went 4. Ra1, which gives the win away.');
    await shows(page.locator('[part=feedback]'), 'Your move');
    await expect.poll(() => page.locator('endgame-board').evaluate((board) => board.play('Ra1'))).toBe(true);
    await shows(page.locator('[part=reason]'), 'threefold repetition');
    await page.getByRole('link', { name: 'Train', exact: true }).click();
    await page.reload();
    await page.getByRole('link', { name: /move 4/ }).click();
  }
});

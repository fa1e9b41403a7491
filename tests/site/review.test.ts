import { expect, test } from 'vitest';
import { button, downloaded, headline, region, shows, upload, useChromium, visit } from './visit.ts';

useChromium();

const NAME = '<img src=x onerror=alert(1)> Müller';
const game = (moves: string, white = 'Attacker') =>
  `[White "${white}"]\r\n[Black "Defender"]\r\n[FEN "8/8/4k3/8/3K4/8/4P3/8 w - - 0 1"]\r\n\r\n${moves} *\r\n\r\n`;

test('a review names its tables first, then shows each mistake on the graph and the board', async () => {
  const { page } = await visit('#/review');
  await button(page, 'Try an example').click();
  await shows(region(page, 'Tables needed first'), 'KPvK');
  await button(page, 'Get them and review').click();
  await shows(page.locator('main'), '5... Kd8? Turns a draw into a loss. Ke8 draws.');
  await shows(page.locator('main'), /known win for White.*Refutation: 5\.\.\. Kd8 6\. Kf6.*Right was: 5\.\.\. Ke8 6\./);

  const tones = await page.locator('.result-graph rect').evaluateAll((bars) => bars.map((bar) => bar.dataset.tone));
  expect(tones.filter((tone, ply) => tone !== tones[ply - 1])).toEqual(['win', 'draw', 'win']);
  await button(page, 'Show 5... Kd8').click();
  await shows(headline(page), 'Draw');
  await page.keyboard.press('ArrowRight');
  await shows(headline(page), 'White wins');

  await page.getByLabel('Player').fill('defender');
  await shows(region(page, 'Record by ending'), /Pawn1001/);
  await button(page, 'Train on 1 mistake').click();
  await shows(page.locator('main'), /Mistakes of defender.*Attacker – Defender, move 5/);
});

test('a file of many games keeps its text as text, and a broken game stops no other', async () => {
  const { page } = await visit('#/review');
  const first = game('1. e4 { <script>alert(1)</script> } (1. Ke4 Kd6) 1... Kd6', NAME);
  const pgn = first + game('1. Ke4 Qh4') + game('1. Ke4 Kd6').repeat(998);
  await upload(page.getByLabel('Choose a file'), 'games.pgn', Buffer.from(`\ufeff${pgn}`, 'utf16le'));
  await button(page, 'Get them and review').click();
  await shows(page.locator('.heading'), '1,000 of 1,000 games got a verdict, with 1 mistake. 1 game could');
  await shows(region(page, 'Games'), NAME);
  expect(await page.locator('main img').count()).toBe(0);

  const exported = (await downloaded(page, button(page, 'Download annotated PGN'))).buffer.toString();
  expect(exported).toContain(`[White "${NAME}"]`);
  expect(exported).toContain('<script>alert(1)</script>');
  expect(exported).toMatch(/1\. e4 ?(\?|\$[24])/);
  expect(exported).toMatch(/\( ?1\. Ke4 Kd6 ?\)/);

  await page.getByLabel('Show', { exact: true }).selectOption('broken');
  await region(page, 'Games').getByRole('button').click();
  await shows(page.getByRole('alert'), 'Qh4');
});

test('a file can be dropped on the page', async () => {
  const { page } = await visit('#/review');
  await button(page, 'Review').waitFor();
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'game.pgn'));
    return transfer;
  }, game('1. e4'));
  await page.dispatchEvent('h1', 'drop', { dataTransfer });
  await button(page, 'Get them and review').click();
  await shows(page.locator('main'), '1. e4? Turns a win into a draw. Ke4 wins.');
});

test('text that is changed while its tables are named is what gets reviewed', async () => {
  const { page } = await visit('#/review');
  await button(page, 'Try an example').click();
  await shows(region(page, 'Tables needed first'), 'KPvK');
  await page.getByLabel('Paste a PGN').fill(game('1. e4'));
  await button(page, 'Get them and review').click();
  await shows(page.locator('main'), '1. e4? Turns a win into a draw.');
});

test('a Cyrillic file is recognised, and an encoding that is chosen for it is not applied to the next', async () => {
  const { page } = await visit('#/review');
  const open = (bytes: Buffer) => upload(page.getByLabel('Choose a file'), 'games.pgn', bytes);
  await open(Buffer.from('[White "\xc0\xed\xed\xe0"] 1. e4 *', 'latin1'));
  await shows(page.getByRole('note'), 'read as windows-1251');
  await shows(page.locator('main'), /Анна.*32 men on the board/);
  await page.getByLabel('Encoding of the file').selectOption('windows-1252');
  await shows(page.locator('main'), /Àííà.*32 men on the board/);
  await page.getByLabel('Encoding of the file').selectOption('windows-1251');
  await shows(page.locator('main'), /Анна.*32 men on the board/);

  await button(page, 'Review other games').click();
  await open(Buffer.from('[White "Réti"] [Black "Борис"] 1. e4 *'));
  await shows(page.locator('main'), /Réti – Борис.*32 men on the board/);
});

// Stockfish's hint in Explore.
import { expect, test } from 'vitest';
import { axeViolations } from '../support/browser.ts';
import { button, exploring, headline, region, shows, useChromium, visit } from './visit.ts';

useChromium();

/** Middlegames, in which a knight can take the queen. */
const WHITE_WINS = exploring('rnb1kbnr/pppp1ppp/8/4p1q1/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3');
const BLACK_WINS = exploring('rnbqkb1r/pppp1ppp/5n2/4p3/4P1Q1/8/PPPP1PPP/RNB1KBNR b KQkq - 2 3');

/** Stopped by the clock, Stockfish now and then reports a line of one move. A search to a depth always ends alike. */
function searchToFixedDepth() {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, options) {
    const sent = typeof message === 'string' ? message.replace(/^go movetime \d+/, 'go depth 8') : message;
    post.call(this, sent, options as never);
  };
}

test('Stockfish is loaded only when asked for, gives an estimate, and then works offline', async () => {
  // The host sends no isolation headers, so the service worker has to add them to the engine's script too.
  const { page, server } = await visit(WHITE_WINS, {
    context: { serviceWorkers: 'allow' },
    server: { isolated: false, base: '/club/' },
    prepare: (page) => page.addInitScript(searchToFixedDepth),
  });
  await page.waitForFunction(() => crossOriginIsolated);
  const card = region(page, 'Engine’s hint');
  await shows(card, 'No best move is proved here.');
  const engineRequests = () => server.requests.filter((path) => path.includes('stockfish'));
  expect(engineRequests()).toEqual([]);

  await shows(headline(page), 'Not in the tables');
  const verdict = await headline(page).textContent();
  await button(card, 'Ask Stockfish').click();
  await shows(card, /Stockfish suggests Nxg5\. This is an estimate, not a proof: White is ahead by \d+\.\d.*3\.Nxg5/);
  expect([await headline(page).textContent(), engineRequests().length]).toEqual([verdict, 2]);
  expect(await axeViolations(page)).toEqual([]);
  await button(card, 'Play Nxg5').click();
  await shows(page.locator('[part=line]'), '3.Nxg5');
  await shows(card, 'No best move is proved here.');

  await server.close();
  await page.goto(server.url + BLACK_WINS);
  await page.reload();
  await button(card, 'Ask Stockfish').click();
  await shows(card, /Black is ahead by \d+\.\d.*3…Nxg4 4\./);

  await page.goto(server.url + exploring('4k3/8/3K4/8/8/8/8/7R w'));
  await shows(headline(page), 'White mates in 2');
  expect(await card.count()).toBe(0);
});

test('a failed download of Stockfish says so, and can be tried again', async () => {
  const { page, server } = await visit(WHITE_WINS);
  server.options.fault = ({ url }, response) => url?.endsWith('stockfish.wasm') && !!response.writeHead(503).end();
  await button(page, 'Ask Stockfish').click();
  await shows(region(page, 'Engine’s hint'), 'Stockfish could not be downloaded.');
  server.options.fault = undefined;
  await button(page, 'Ask Stockfish').click();
  await shows(region(page, 'Engine’s hint'), 'Stockfish suggests Nxg5');
});

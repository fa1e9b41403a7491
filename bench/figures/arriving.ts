// What a visitor with empty storage waits for.
import { dist, site } from '../../tests/support/paths.ts';
import { serve } from '../../tests/support/server.ts';
import { inNewProfile, type Lab, type Visit } from '../lab.ts';
import { median, repeat, table } from '../report.ts';
import { embedSizes } from '../size.ts';

const LUCENA = '1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1';
const FOUR_MEN = {
  KRvKP: '8/8/8/8/2k5/2p5/5K2/7R w - - 0 1',
  KQvKP: '8/8/8/5K2/8/Q7/3p4/4k3 w - - 0 1',
  KBPvK: '7k/8/8/6KP/8/8/4B3/8 w - - 0 1',
  KPvKP: '7K/8/k1P5/7p/8/8/8/8 w - - 0 1',
  KPPvK: '8/8/4k3/8/8/3PP3/4K3/8 w - - 0 1',
};

/** Seconds from opening the tablebase to the verdict, and on to the result of every move. */
function timeVerdict(lab: Lab, fen: string, visit: Visit): Promise<number[]> {
  return lab.visit(visit, (page) =>
    page.evaluate(async (fen) => {
      const { threads } = tb;
      await tb.close();
      const start = performance.now();
      const tablebase = await library.openTablebase({ threads });
      await tablebase.wdl(fen);
      const verdict = performance.now() - start;
      await tablebase.probe(fen, { metrics: [] });
      return [verdict / 1000, (performance.now() - start) / 1000];
    }, fen),
  );
}

export async function firstVerdict(lab: Lab): Promise<void> {
  table('Ending', 'Verdict, s', 'Every move, s')('KRPvKR', ...(await timeVerdict(lab, LUCENA, {})));
}

export async function fourMen(lab: Lab): Promise<void> {
  const row = table('Ending', 'Verdict, s', 'Every move, s');
  for (const [ending, fen] of Object.entries(FOUR_MEN)) {
    row(ending, ...(await timeVerdict(lab, fen, { isolated: false, threads: 1 })));
  }
}

const TELL_WHEN_SOLVED = `addEventListener('endgame-answer', ({ detail }) => {
  if (detail.complete && detail.answer.dtm) requestAnimationFrame(() => console.log('solved'));
})`;

export async function firstScreen(): Promise<void> {
  const row = table('Host', 'Median, s', 'Slowest, s');
  for (const isolated of [true, false]) {
    const server = await serve({ root: site, isolated });
    const times = await repeat(5, () =>
      inNewProfile(async (page) => {
        // Timed from outside, since the service worker may reload the page. The page tells, as polling would be late.
        await page.addInitScript(TELL_WHEN_SOLVED);
        const solved = page.waitForEvent('console', (message) => message.text() === 'solved');
        const start = performance.now();
        await page.goto(server.url, { waitUntil: 'commit' });
        await solved;
        return (performance.now() - start) / 1000;
      }),
    ).finally(server.close);
    row(isolated ? 'With headers' : 'Without', median(times), Math.max(...times));
  }
}

/** Seconds from the moment when the script has run until the first of twelve boards shows a verdict. */
export async function twelveBoards(): Promise<void> {
  const fens = ['8/8/4k3/8/3K4/8/4P3/8 w - - 0 1', ...Object.values(FOUR_MEN)];
  const boards = fens.flatMap((fen) =>
    ['explore', 'practice'].map((mode) => `<endgame-board fen="${fen}" mode="${mode}"></endgame-board>`),
  );
  const script = `import './element.js';
    const start = performance.now();
    window.seconds = new Promise((done) => addEventListener('endgame-answer', () => done((performance.now() - start) / 1000)));`;
  const page = `<!doctype html><script type="module">${script}</script>
    <body style="display: grid; grid-template-columns: repeat(12, 1fr)">${boards.join('')}`;
  const server = await serve({ root: dist, pages: { 'index.html': page } });
  const times = await repeat(5, () =>
    inNewProfile(async (tab) => {
      await tab.goto(server.url);
      return tab.evaluate<number>('seconds');
    }),
  ).finally(server.close);
  table('Boards in view', 'Median, s', 'Slowest, s')(`${boards.length}`, median(times), Math.max(...times));
}

export function downloadSize(): void {
  const row = table('File               ', 'KiB gzipped');
  const sizes = embedSizes(dist);
  for (const [file, bytes] of sizes) row(file, bytes / 1024);
  row('All', [...sizes.values()].reduce((sum, bytes) => sum + bytes) / 1024);
}

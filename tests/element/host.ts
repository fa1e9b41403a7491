import type { BoardEvents } from 'endgame-tablebase/element';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchChromium } from '../support/browser.ts';
import { dist } from '../support/paths.ts';
import { type Server, serve } from '../support/server.ts';

export const FENS = {
  /** a4 wins and a3 does not. */
  race: '8/8/8/8/8/8/P1k5/K7 w - - 0 1',
  /** c8=R mates in two, and c8=Q stalemates. */
  promotion: '8/k1P5/2K5/8/8/8/8/8 w - - 0 1',
  /** Black holds with Ke7 alone. */
  opposition: '4k3/8/8/4K3/4P3/8/8/8 b - - 0 1',
  /** Qc7+ mates in two, and Qxd1 converts at once. */
  queenAndRook: '1k6/8/1K6/8/8/8/2Q5/3r4 w - - 0 1',
  /** Rh6 mates, and with the rook on the sixth rank Black has only two squares. */
  cornered: '7k/5K2/R7/8/8/8/8/8 w - - 0 1',
  lucena: '1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1',
};

const EVENTS = ['position', 'answer', 'move', 'mistake', 'end', 'progress', 'error', 'select'];

const RECORDER = `window.heard = [];
  for (const name of ${JSON.stringify(EVENTS)}) {
    document.addEventListener('endgame-' + name, ({ type, detail }) => heard.push({ type, detail }));
  }`;

export const tag = (fen: string, more = '') => `<endgame-board fen="${fen}" ${more}></endgame-board>`;

/** A teaching site: no isolation, and the script from another origin. */
export const hostPage = (cdn: Server, body: string) => `<!doctype html>
  <html lang="en"><meta name="viewport" content="width=device-width"><title>Lesson</title><link rel="icon" href="data:,">
  <script type="module" src="${cdn.url}element.js"></script>
  <main><h1>Lesson</h1>${body}</main></html>`;

/** A page with boards on it, used as a visitor would. */
export class Visit {
  readonly page: Page;
  readonly board: Locator;

  constructor(page: Page) {
    this.page = page;
    this.board = page.locator('endgame-board').first();
  }

  part(name: string): Locator {
    return this.board.locator(`[part~="${name}"]`);
  }

  /** Waits until the part holds the text. */
  async shows(name: string, text: string): Promise<void> {
    await expect.poll(async () => (await this.part(name).allTextContents()).join('\n')).toContain(text);
  }

  button(name: string | RegExp): Locator {
    return this.board.getByRole('button', { name, exact: true });
  }

  async type(move: string): Promise<void> {
    await this.part('input').fill(move);
    await this.part('input').press('Enter');
  }

  /** The middle of a square, with White at the bottom. */
  async at(square: string): Promise<{ x: number; y: number }> {
    const box = await this.board.locator('cg-board').boundingBox();
    if (!box) throw new Error('The board is not shown.');
    const [file, rank] = ['abcdefgh'.indexOf(square.charAt(0)), Number(square[1])];
    return { x: box.x + ((file + 0.5) * box.width) / 8, y: box.y + ((8.5 - rank) * box.height) / 8 };
  }

  async click(...squares: string[]): Promise<void> {
    for (const square of squares) {
      const { x, y } = await this.at(square);
      await this.page.mouse.click(x, y);
    }
  }

  set(attributes: Record<string, string>): Promise<void> {
    return this.board.evaluate((board, entries) => {
      for (const [name, value] of entries) board.setAttribute(name, value);
    }, Object.entries(attributes));
  }

  /** Evaluates an expression in which `board` is the element. */
  run<Result>(expression: string): Promise<Result> {
    return this.page.evaluate(`(async (board) => (${expression}))(document.querySelector('endgame-board'))`);
  }

  /** Evaluates a member of the tablebase that the boards share. */
  tablebase<Result>(member: string): Promise<Result> {
    return this.run(`(await (await import(document.querySelector('script').src)).sharedTablebase()).${member}`);
  }

  line(): Promise<string> {
    return this.run('board.line.map((move) => move.san).join(" ")');
  }

  async reaches(line: string): Promise<void> {
    await expect.poll(() => this.line()).toBe(line);
  }

  heard<Name extends keyof BoardEvents>(name: Name): Promise<BoardEvents[Name][]> {
    return this.run(`heard.filter(({ type }) => type === '${name}').map(({ detail }) => detail)`);
  }
}

/** Starts a browser and two origins for a test file. A test fails if its page lets an error escape. */
export function useHost() {
  let browser: Browser;
  const escaped: Error[] = [];
  const host = {
    cdn: undefined as unknown as Server,
    site: undefined as unknown as Server,
    /** Each visit starts with empty storage. */
    async visit(body: string, options: BrowserContextOptions = {}, server?: Server): Promise<Visit> {
      const site = server ?? host.site;
      site.options.pages = { 'index.html': hostPage(host.cdn, body) };
      const page = await (await browser.newContext({ reducedMotion: 'reduce', ...options })).newPage();
      page.setDefaultTimeout(60_000);
      page.on('pageerror', (error) => escaped.push(error));
      await page.addInitScript(RECORDER);
      await page.goto(site.url);
      return new Visit(page);
    },
  };
  beforeAll(async () => {
    [browser, host.cdn, host.site] = await Promise.all([
      launchChromium(),
      serve({ root: dist, cors: true }),
      serve({}),
    ]);
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    host.cdn.requests.length = 0;
    host.site.options.headers = host.cdn.options.headers = {};
    expect(escaped.splice(0)).toEqual([]);
  });
  afterAll(() => Promise.all([browser.close(), host.cdn.close(), host.site.close()]));
  return host;
}

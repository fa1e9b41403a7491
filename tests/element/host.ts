import type { BoardEvents } from 'endgame-tablebase/element';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { examplesIn } from '../manual/manual.ts';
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

const EVENTS = [
  'position',
  'answer',
  'solution',
  'move',
  'mistake',
  'score',
  'end',
  'done',
  'progress',
  'error',
  'select',
];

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

/** The first block of a page of the manual in this language that holds this text, pointed at the test's own CDN. */
export function example(doc: string, language: string, text: string, cdn?: Server): string {
  const block = examplesIn(language).find(
    ({ place, code }) => place.startsWith(`${doc}:`) && code.includes(text),
  )?.code;
  if (!block) throw new Error(`The manual has no example with ${text}.`);
  return cdn ? block.replace(/https:\/\/cdn\.example(\/endgame-tablebase\/dist\/)?/g, cdn.url) : block;
}

/** A page with boards on it, used as a visitor would. */
export class Visit {
  readonly page: Page;
  readonly board: Locator;
  readonly index: number;

  constructor(page: Page, index = 0) {
    this.page = page;
    this.index = index;
    this.board = page.locator('endgame-board').nth(index);
  }

  /** The same page, with another of its boards in hand. */
  nth(index: number): Visit {
    return new Visit(this.page, index);
  }

  /** Plays each of the pupil's moves as soon as the board takes it. */
  async play(...moves: string[]): Promise<void> {
    for (const move of moves) await expect.poll(() => this.run(`board.play('${move}')`)).toBe(true);
  }

  /** Plays the move of each hint until the exercise is over. */
  async followHints(): Promise<void> {
    const askForHint = async () => {
      await this.run('board.hint()');
      return (await this.part('feedback').textContent()) ?? '';
    };
    for (let moves = 0; moves < 60; moves++) {
      await expect.poll(askForHint).toMatch(/^Play |Well done/);
      const [, move] = /^Play (.*)\./.exec(await askForHint()) ?? [];
      if (!move) return;
      await this.play(move);
    }
  }

  /** The arrows and rings that are drawn, each as its squares and colour, such as `e2e4 green`. */
  marks(): Promise<string[]> {
    const drawn = this.board.locator('.cg-shapes > g > g');
    return drawn.evaluateAll((shapes) =>
      shapes.map((shape) => {
        const hash = shape.getAttribute('cgHash') ?? '';
        return `${hash.match(/\b[a-h][1-8]\b/g)?.join('')} ${/green|red|blue|yellow/i.exec(hash)?.[0]}`;
      }),
    );
  }

  /** Each label as its square, its text and its tone. */
  labels(): Promise<string[]> {
    return this.part('label').evaluateAll((labels) =>
      labels.map((label) =>
        [label.textContent?.slice(0, 2), label.lastChild?.textContent, label.classList[1]].join(' '),
      ),
    );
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
    return this.page.evaluate(
      `(async (board) => (${expression}))(document.querySelectorAll('endgame-board')[${this.index}])`,
    );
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
export function useHost(packageFolder = dist) {
  let browser: Browser;
  const escaped: Error[] = [];
  const host = {
    cdn: undefined as unknown as Server,
    site: undefined as unknown as Server,
    /** Each visit starts with empty storage. `body` may also be a whole page. */
    async visit(body: string, options: BrowserContextOptions = {}, server?: Server): Promise<Visit> {
      const site = server ?? host.site;
      site.options.pages = { 'index.html': body.startsWith('<!doctype') ? body : hostPage(host.cdn, body) };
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
      serve({ root: packageFolder, cors: true }),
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

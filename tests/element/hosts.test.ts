import { availableParallelism } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { axeViolations, firefoxPath, launchFirefox } from '../support/browser.ts';
import { example, FENS, hostPage, tag, useHost } from './host.ts';

const host = useHost();
const documented = (language: string, text: string) => example('embedding.md', language, text, host.cdn);

const policy = () => documented('http', 'Content-Security-Policy').replace(/^.*?:/, '').replace(/\s+/g, ' ').trim();

test('importing it on a server does not throw', async () => {
  const { defaultTexts } = await import('endgame-tablebase/element');
  expect(defaultTexts.hint).toBe('Hint');
});

test.each([
  ['another origin', false, false],
  ['another origin, with threads', false, true],
  ['its own origin', true, false],
])('works under the documented CSP, from %s', async (_, ownOrigin, isolated) => {
  const threads = documented('http', 'Cross-Origin-Opener-Policy').trim().split('\n');
  const { cdn, site } = host;
  const csp = ownOrigin ? policy().replaceAll(cdn.url, "'self'").replace('blob:', '') : policy();
  const server = ownOrigin ? cdn : site;
  server.options.headers = {
    'Content-Security-Policy': csp,
    ...(isolated && Object.fromEntries(threads.map((header) => header.split(': ')))),
  };
  const visit = await host.visit('', {}, server);
  await visit.run('document.onsecuritypolicyviolation = (event) => heard.push({ violated: event.violatedDirective })');
  await visit.run(
    `import('${cdn.url}element.js').then((boards) => boards.configureBoards({ options: { threads: 2 } }))`,
  );
  await visit.run(`document.body.insertAdjacentHTML('beforeend', '${tag(FENS.promotion)}')`);
  await visit.shows('headline', 'White mates in 2');
  expect(await visit.run('heard.filter((event) => event.violated)')).toEqual([]);
  expect(await visit.tablebase('threads')).toBe(isolated ? Math.min(2, availableParallelism()) : 1);
});

test('says so when a CSP forbids its worker', async () => {
  host.site.options.headers = { 'Content-Security-Policy': "worker-src 'none'" };
  const visit = await host.visit(tag(FENS.promotion));
  await visit.shows('error', 'worker');
});

test('the documented iframe works, and fits its frame', async () => {
  const visit = await host.visit(
    documented('html', '<iframe').replace('<iframe', '$& sandbox="allow-scripts allow-same-origin"'),
  );
  const frame = visit.page.frameLocator('iframe');
  await frame.getByText('White to play and win').waitFor();
  await frame.getByRole('textbox').fill('a3');
  await visit.page.keyboard.press('Enter');
  await frame.locator('[part=feedback]', { hasText: 'a3 gives the win away' }).waitFor();
  expect(await frame.locator('html').evaluate((html) => html.scrollHeight - html.clientHeight)).toBe(0);

  await visit.page.goto(`${host.cdn.url}embed.html?fen=${FENS.cornered.replaceAll(' ', '_')}&onclick=x&theme=dark`);
  await visit.shows('headline', 'White mates in 1');
  expect(await visit.run('board.getAttributeNames()')).toEqual(['fen', 'theme']);
  expect(await axeViolations(visit.page)).toEqual([]);
});

test('a bad `fen` or attribute shows its reason inside the element, until it is mended', async () => {
  const visit = await host.visit('<endgame-board></endgame-board>');
  await visit.shows('error', 'give it a fen attribute');
  await visit.set({ fen: '8/8/8/8/8/8/8/K7 w' });
  await visit.shows('error', 'king');
  await visit.set({ fen: 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w', mode: 'practice' });
  await expect.poll(async () => (await visit.heard('endgame-error')).length).toBe(3);
  await visit.set({ fen: ` "${FENS.cornered.replaceAll(' ', '_')}" `, mode: 'practise' });
  await visit.shows('error', 'mode="practise" is not understood. Use explore, practice.');
  await visit.shows('headline', 'White mates in 1');
  const codes = (await visit.heard('endgame-error')).map(({ code }) => code);
  expect(codes).toEqual(['invalid-fen', 'illegal-position', 'too-many-men', 'invalid-attribute']);
  await visit.set({ mode: 'Explore' });
  expect(await visit.part('error').count()).toBe(0);
});

test('text never becomes markup', async () => {
  const markup = '"><img src=x><b>bold</b>';
  const visit = await host.visit(tag(FENS.cornered));
  await visit.set({ texts: JSON.stringify({ mates: markup, typeMove: markup, winningMoves: markup }) });
  await visit.shows('headline', markup);
  await visit.type('<b>x</b>');
  await visit.shows('entry', '<b>x</b>');
  expect(await visit.board.locator('img, b').count()).toBe(0);
  for (const name of ['mode', 'orientation', 'goal', 'metric', 'rule50', 'theme', 'seed', 'texts', 'fen']) {
    await visit.set({ [name]: markup });
    await visit.shows('error', name === 'fen' ? markup : `${name}="${markup}"`);
  }
  expect(await visit.board.locator('img, b').count()).toBe(0);
});

test('every text can be replaced', async () => {
  const boards = [
    tag(FENS.promotion),
    tag(FENS.race, 'mode="practice"'),
    tag(FENS.lucena, 'metric="dtz"'),
    tag('x', 'goal="1"'),
  ];
  const visit = await host.visit(boards.join(''), { viewport: { width: 900, height: 2400 } });
  await visit.shows('headline', 'White mates in 2');
  await visit.page.locator('[part=cost]').waitFor();
  await visit.page.locator('[part=feedback]').waitFor();
  await visit.run(`import('${host.cdn.url}element.js').then(({ configureBoards, defaultTexts }) =>
    configureBoards({ texts: Object.fromEntries(Object.keys(defaultTexts).map((name) => [name, '§'])) }))`);
  for (const frame of await visit.page.locator('[part=frame]').all()) {
    const read = await frame.evaluate((inside) =>
      [...inside.querySelectorAll('.panel *, [role]')].flatMap((node) => [
        node.children.length ? '' : node.textContent,
        ...['aria-label', 'title', 'placeholder'].map((name) => node.getAttribute(name)),
      ]),
    );
    expect(read.join(' ')).not.toMatch(/[a-z]{3}/i);
  }
});

test('the documented translation shows and reads moves with its own letters', async () => {
  const visit = await host.visit(documented('html', 'pieceLetters'));
  await visit.shows('headline', 'Weiß setzt in 2 matt');
  await visit.shows('move', 'c8=T');
  await visit.type('c8=S');
  await visit.reaches('c8=N+');
});

test("the host's CSS does not reach it, while variables, parts and `theme` do", async () => {
  const visit = await host.visit(tag(FENS.promotion, 'style="position: fixed; inset: 0 auto auto 0; padding: 0"'));
  await visit.shows('headline', 'White mates in 2');
  await expect.poll(() => visit.board.locator('.cg-shapes line').count()).toBe(1);
  const looks = () =>
    visit.part('frame').evaluate((frame) =>
      [...frame.querySelectorAll('*')].map((node) => {
        const { color, font, letterSpacing, textTransform, direction, width, height } = getComputedStyle(node);
        return [color, font, letterSpacing, textTransform, direction, width, height].join();
      }),
    );
  const before = await looks();
  await visit.page.addStyleTag({
    content: `* { color: red !important; font: italic 40px / 3 serif !important; letter-spacing: 5px; direction: rtl;
      text-transform: uppercase } div, p, button, input { padding: 30px }`,
  });
  expect(await looks()).toEqual(before);

  const style = (part: string, name: 'color' | 'backgroundColor') =>
    visit.part(part).evaluate((node, key) => getComputedStyle(node)[key], name);
  expect(await style('frame', 'backgroundColor')).toBe('rgb(255, 255, 255)');
  await visit.set({ theme: 'dark' });
  expect(await style('frame', 'backgroundColor')).toBe('rgb(30, 33, 37)');
  await visit.page.addStyleTag({ content: 'body { --endgame-background: navy } ::part(headline) { color: lime }' });
  expect([await style('frame', 'backgroundColor'), await style('headline', 'color')]).toEqual([
    'rgb(0, 0, 128)',
    'rgb(0, 255, 0)',
  ]);
});

test('keeps its line and works on when it is moved in the document', async () => {
  const visit = await host.visit(tag(FENS.race));
  await visit.run('board.play("a4")');
  await visit.run('document.querySelector("main").prepend(board)');
  await visit.shows('headline', 'White mates in');
  await visit.click('c2', 'b3');
  await visit.reaches('a4 Kb3');
});

test('Firefox plays an exercise from another origin, under the CSP, and shows the iframe', async ({ skip }) => {
  skip(!firefoxPath, 'Firefox is not installed');
  const firefox = await launchFirefox();
  onTestFinished(() => firefox.close());
  const page = await firefox.newPage();
  const shows = (part: string, text: string) =>
    expect
      .poll(() =>
        page.evaluate(
          `document.querySelector('endgame-board')?.shadowRoot?.querySelector('[part=${part}]')?.textContent ?? ''`,
        ),
      )
      .toContain(text);

  host.site.options.headers = { 'Content-Security-Policy': policy() };
  host.site.options.pages = { 'index.html': hostPage(host.cdn, tag(FENS.promotion, 'mode="practice"')) };
  await page.setViewport({ width: 1000, height: 800 });
  await page.goto(host.site.url);
  await shows('headline', 'White to play and win');
  const box = await (await page.$('endgame-board >>> cg-board'))?.boundingBox();
  if (!box) throw new Error('The board is not shown.');
  for (const row of [1.5, 0.5]) await page.mouse.click(box.x + (2.5 * box.width) / 8, box.y + (row * box.height) / 8);
  await (await page.waitForSelector('endgame-board >>> [aria-label=rook]'))?.click();
  await shows('line', 'Ka6');
  await page.type('endgame-board >>> input', 'Ra8\n');
  await shows('feedback', 'Well done: you won');

  await page.goto(`${host.cdn.url}embed.html?fen=${encodeURIComponent(FENS.promotion)}`);
  await shows('headline', 'White mates in 2');
}, 300_000);

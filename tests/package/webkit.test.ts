import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { example, FENS, tag } from '../element/host.ts';
import { type ServerOptions, serve } from '../support/server.ts';
import { launchWebKit, webkitPath } from '../support/webkit.ts';
import { Project } from './project.ts';

describe.skipIf(!webkitPath)('WebKit, where WebKitWebDriver is installed', () => {
  let project: Project;
  let webkit: Awaited<ReturnType<typeof launchWebKit>>;
  beforeAll(async () => {
    [project, webkit] = await Promise.all([Project.withPackedPackage(), launchWebKit()]);
  });
  afterAll(async () => {
    await webkit?.close();
    project?.remove();
  });

  async function host(options: ServerOptions) {
    const server = await serve(options);
    onTestFinished(server.close);
    return server;
  }
  // As a CDN does, it sends CORS headers but no Cross-Origin-Embedder-Policy.
  const startCdn = () => host({ root: `${project.installed}/dist`, cors: true });
  const board = (index: number) => `document.querySelectorAll('endgame-board')[${index}]`;
  const shows = (index: number, text: string) =>
    expect.poll(() => webkit.evaluate(`${board(index)}.shadowRoot?.textContent ?? ''`)).toContain(text);

  test('an isolated page starts the worker from a host that is not isolated', async () => {
    const cdn = await startCdn();
    const page = `<!doctype html><script type="module" src="${cdn.url}element.js"></script>${tag(FENS.promotion)}`;
    await webkit.goto((await host({ pages: { 'index.html': page }, isolated: true })).url);
    expect(await webkit.evaluate('crossOriginIsolated')).toBe(true);
    await shows(0, 'White mates in 2');
  });

  test('the lesson page of the manual works, with the mouse', async () => {
    const page = example('lessons.md', 'html', '<!doctype', await startCdn());
    await webkit.goto((await host({ pages: { 'index.html': page } })).url);
    await webkit.evaluate(`${board(1)}.scrollIntoView()`);
    await shows(1, 'White wins');
    await webkit.evaluate(`${board(2)}.scrollIntoView()`);
    await shows(2, 'Your move');
    const { x, y, width } = await webkit.evaluate(
      `${board(2)}.shadowRoot.querySelector('cg-board').getBoundingClientRect().toJSON()`,
    );
    const onSixthRank = (file: number) => ({ x: x + ((file - 0.5) * width) / 8, y: y + (2.5 * width) / 8 });
    await webkit.drag(onSixthRank(5), onSixthRank(5));
    await webkit.drag(onSixthRank(4), onSixthRank(4));
    await shows(2, 'you have a move in hand');
    for (const move of ['e6', 'e7', 'Kd7', 'e8=Q']) {
      await expect.poll(() => webkit.evaluate(`${board(2)}.play('${move}')`)).toBe(true);
    }
    await shows(2, 'Task complete');
  });
});

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { example, Visit } from '../element/host.ts';
import { launchChromium } from '../support/browser.ts';
import { root } from '../support/paths.ts';
import { serve } from '../support/server.ts';
import { Project } from './project.ts';

async function newProject(): Promise<Project> {
  const project = await Project.withPackedPackage();
  onTestFinished(() => project.remove());
  return project;
}

/** Checks the manual's component, and that the types refuse what the board would. */
async function expectJsxTypes(project: Project, framework: 'react' | 'preact'): Promise<void> {
  const component = example('embedding.md', 'tsx', 'use client').replace('/react', `/${framework}`);
  project.write(
    'typed.tsx',
    `${component}
    // @ts-expect-error: no such mode
    export const mode = <endgame-board mode="play" />;
    export const done = <endgame-board onendgame-done={(event) => event.detail.success} />;
    // @ts-expect-error: no such field
    export const field = <endgame-board onendgame-move={(event) => event.detail.success} />;
    export const ref = <endgame-board id="a" hide-goal ref={(board) => void board?.play('e4')} />;`,
  );
  const options = { strict: true, noEmit: true, target: 'es2022', module: 'preserve', types: [], jsx: 'react-jsx' };
  const compilerOptions = { ...options, skipDefaultLibCheck: true, jsxImportSource: framework };
  project.write('jsx.json', JSON.stringify({ compilerOptions, files: ['typed.tsx'] }));
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  expect(await project.run(process.execPath, [tsc, '--project', 'jsx.json'])).toBe('');
}

test('Preact has types for the board', async () => {
  const project = await newProject();
  symlinkSync(join(root, 'node_modules', 'preact'), join(project.path, 'node_modules', 'preact'), 'junction');
  await expectJsxTypes(project, 'preact');
});

test('Next.js with Turbopack needs no settings, and React has types for the board', async () => {
  const project = await newProject();
  const packages = ['next@16', 'react@19', 'react-dom@19', '@types/react@19'];
  await project.run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', ...packages]);
  project.write('app/layout.jsx', 'export default ({ children }) => <html lang="en"><body>{children}</body></html>;');
  project.write('app/page.jsx', example('embedding.md', 'tsx', 'use client'));
  // This only makes it write static files, which the test's own server can serve.
  project.write('next.config.js', "export default { output: 'export' };");
  await project.run(process.execPath, ['node_modules/next/dist/bin/next', 'build'], { NEXT_TELEMETRY_DISABLED: '1' });

  const [server, browser] = await Promise.all([serve({ root: join(project.path, 'out') }), launchChromium()]);
  onTestFinished(async () => void (await Promise.all([browser.close(), server.close()])));
  const page = await browser.newPage();
  const said: string[] = [];
  page.on('pageerror', ({ message }) => said.push(message));
  page.on('console', (message) => message.type() === 'log' && said.push(message.text()));
  await page.goto(server.url);
  const visit = new Visit(page);
  await visit.shows('panel', 'Your move');
  await visit.play('c8=R', 'Ra8#');
  await expect.poll(() => said).toEqual(['true']);
  await expectJsxTypes(project, 'react');
});

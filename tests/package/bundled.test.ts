import { copyFileSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { ANSWER, Project, program } from './project.ts';

/** Each bundles `main.js` for Node into `out/main.cjs`. */
const BUNDLERS = {
  async 'esbuild, as CommonJS'(path: string) {
    const options = { absWorkingDir: path, bundle: true, platform: 'node', logLevel: 'error' } as const;
    await build({ ...options, entryPoints: ['main.js'], outfile: 'out/main.cjs' });
  },
  async webpack(path: string) {
    const output = { path: join(path, 'out'), filename: 'main.cjs', chunkFilename: '[id].cjs' };
    const compile = promisify<webpack.Configuration, webpack.Stats | undefined>(webpack);
    const stats = await compile({ mode: 'none', target: 'node', context: path, entry: './main.js', output });
    expect(stats?.toJson('errors-warnings')).toMatchObject({ errors: [], warnings: [] });
  },
};

test.each(Object.entries(BUNDLERS))('a Node program bundled by %s works, or says what it lacks', async (_, bundle) => {
  const project = await Project.withPackedPackage();
  onTestFinished(() => project.remove());
  const source = program('endgame-tablebase', 'console.log(JSON.stringify(result));', "{ dir: 'tables', threads: 2 }");
  project.write('main.js', `${source.replace('\n', '\n(async () => {')} })();`);
  await bundle(project.path);
  const answer = async () => JSON.parse(await project.run(process.execPath, ['out/main.cjs']));
  expect(await answer()).toEqual({ ...ANSWER, threads: 2 });

  // The bundle is deployed without the package.
  const removed = join(project.path, 'removed');
  renameSync(join(project.installed, 'dist'), removed);
  await expect(answer()).rejects.toThrow(/copy node-worker\.js and the \.wasm files .* or set the option urls\./);
  for (const name of readdirSync(removed).filter((file) => /^node-worker\.js$|\.wasm$/.test(file))) {
    copyFileSync(join(removed, name), join(project.path, 'out', name));
  }
  expect(await answer()).toEqual({ ...ANSWER, threads: 2 });
});

// Rolls the declarations up into one file for each export, so that the package shows no internal types.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { root, runPackage } from './shell.js';

export async function writeDeclarations(into) {
  const drafts = join(root, 'target', 'declarations');
  rmSync(drafts, { recursive: true, force: true });
  const emit = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly'];
  runPackage('typescript/bin/tsc', [...emit, '--rootDir', 'js', '--outDir', drafts]);
  // The types that wasm-bindgen generated from the Rust ones.
  cpSync(join(root, 'js', 'wasm'), join(drafts, 'wasm'), { recursive: true, filter: (file) => !file.endsWith('.js') });
  const declarations = await rollup({
    input: { index: join(drafts, 'src', 'index.d.ts'), element: join(drafts, 'src', 'element', 'index.d.ts') },
    plugins: [dts()],
    treeshake: { moduleSideEffects: 'no-external' },
  });
  await declarations.write({ dir: into, entryFileNames: '[name].d.ts', chunkFileNames: 'types-[hash].d.ts' });
}

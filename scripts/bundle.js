// Bundles js/src into dist/. Every file lands in the one folder, so `new URL('./x', import.meta.url)` finds its siblings.
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { build, transform } from 'esbuild';
import { rollup } from 'rollup';
import { minify } from 'terser';
import { announce, root } from './shell.js';
import { fingerprint, isStamped, stamp } from './stamp.js';

const source = join(root, 'js', 'src');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

const BROWSER = { platform: 'browser', target: ['chrome91', 'firefox114', 'safari16.4'], minify: true };
const NODE = { platform: 'node', target: 'node20', external: Object.keys(manifest.dependencies) };

/** Entries of one bundle share their common code. A worker is one file, since other bundlers copy it as an asset. */
const BUNDLES = [
  {
    ...BROWSER,
    splitting: true,
    entries: { index: 'index.ts', element: 'element/index.ts', embed: 'element/embed.ts' },
  },
  { ...BROWSER, entries: { worker: 'worker/browser.ts' } },
  { ...NODE, splitting: true, entries: { node: 'node.ts', cli: 'cli/main.ts' } },
  { ...NODE, entries: { 'node-worker': 'worker/node.ts' } },
];

const COPIES = {
  'embed.html': 'element/embed.html',
  'element.css': 'element/styles/placeholder.css',
  'react.d.ts': 'element/jsx/react.d.ts',
  'preact.d.ts': 'element/jsx/preact.d.ts',
};

function wasmPlugin(wasm) {
  const usual = join(root, 'js', 'wasm');
  return {
    name: 'wasm',
    setup(bundler) {
      bundler.onResolve({ filter: /\/tablebase\.js$/ }, ({ path, resolveDir }) => {
        const inside = relative(usual, resolve(resolveDir, path));
        return inside.startsWith('..') ? undefined : { path: join(wasm, inside) };
      });
    },
  };
}

/** Chessground's pieces are SVG in base64, which is a kilobyte larger after gzip than the SVG itself. */
function withPlainSvg(css) {
  const plain = (base64) => atob(base64).replace(/[#%]/g, encodeURIComponent);
  return css.replace(/(?<=image\/svg\+xml);base64,([\w+/=]+)/g, (_, base64) => `,${plain(base64)}`);
}

/** `import css from './x.css?inline'` gives the minified text, as it does under Vite. */
const inlineCssPlugin = {
  name: 'inline-css',
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(withPlainSvg(readFileSync(path, 'utf8')), {
        loader: 'css',
        minify: true,
        target: BROWSER.target,
      });
      return { contents: code, loader: 'text' };
    });
  },
};

function present(files) {
  return Object.entries(files)
    .map(([name, file]) => [name, join(source, file)])
    .filter(([, file]) => existsSync(file));
}

/**
 * esbuild makes a chunk of each module that a part loaded on first use shares with the rest, and twenty small files
 * compress badly. Rollup knows what has been loaded by then, and joins them again.
 */
async function joinChunks(folder, entries) {
  const chunks = await rollup({ input: entries.map((name) => join(folder, `${name}.js`)), treeshake: false });
  for (const file of chunks.watchFiles) rmSync(file);
  await chunks.write({
    dir: folder,
    chunkFileNames: 'browser-[hash].js',
    hashCharacters: 'base36',
    hoistTransitiveImports: false,
    plugins: [{ name: 'terser', renderChunk: (code) => minify(code, { module: true, ecma: 2020 }) }],
  });
}

export async function bundle({ types = true, wasm = join(root, 'js', 'wasm'), into = join(root, 'dist') } = {}) {
  const inputs = fingerprint(['js/src', wasm, 'scripts', 'tsconfig.json', 'package.json', 'package-lock.json'], {
    types,
  });
  if (isStamped(into, inputs)) return;
  announce('Bundling the package');
  rmSync(into, { recursive: true, force: true });
  mkdirSync(into, { recursive: true });
  for (const { entries, ...options } of BUNDLES) {
    await build({
      ...options,
      entryPoints: Object.fromEntries(present(entries)),
      absWorkingDir: root,
      outdir: into,
      bundle: true,
      format: 'esm',
      chunkNames: `${options.platform}-[hash]`,
      define: { PACKAGE_VERSION: JSON.stringify(manifest.version) },
      plugins: [wasmPlugin(wasm), inlineCssPlugin],
      logLevel: 'warning',
    });
    if (options.platform === 'browser' && options.splitting) await joinChunks(into, Object.keys(entries));
  }
  for (const [name, file] of present(COPIES)) copyFileSync(file, join(into, name));
  for (const variant of readdirSync(wasm)) {
    const module = join(wasm, variant, 'tablebase_bg.wasm');
    if (existsSync(module)) copyFileSync(module, join(into, `${variant}.wasm`));
  }
  if (existsSync(join(into, 'cli.js'))) chmodSync(join(into, 'cli.js'), 0o755);
  if (types) await (await import('./declarations.js')).writeDeclarations(into);
  stamp(into, inputs);
}

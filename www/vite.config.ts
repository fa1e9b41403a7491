import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, defineConfig, type Plugin } from 'vite';
import { getManifest } from 'workbox-build';

const root = fileURLToPath(new URL('.', import.meta.url));
const packageFolder = join(root, '..', 'dist');
const require = createRequire(import.meta.url);
const STOCKFISH_FOLDER = `stockfish/${require('stockfish/package.json').version}/`;

/** The package's browser files under their own names, for "Embed this position" to point at. */
function copyEmbed(site: string): void {
  for (const name of readdirSync(packageFolder)) {
    const forBrowsers = /\.(js|css|wasm|html)$/.test(name) && !/^(node|cli)/.test(name);
    if (forBrowsers) cpSync(join(packageFolder, name), join(site, 'embed', name));
  }
}

/** The engine for hints. The folder is named for its version, since a visitor's copy is kept for good. */
function copyStockfish(site: string): void {
  const folder = dirname(require.resolve('stockfish/package.json'));
  // This is the small build with one thread, which needs no isolation. Its script finds its module by its own name.
  const build = join(folder, 'bin', `stockfish-${require('stockfish/package.json').buildVersion}-lite-single`);
  for (const type of ['js', 'wasm']) cpSync(`${build}.${type}`, join(site, STOCKFISH_FOLDER, `stockfish.${type}`));
  cpSync(join(folder, 'Copying.txt'), join(site, STOCKFISH_FOLDER, 'Copying.txt'));
}

/** Writes the page's own hash into it, and gives that. The worker knows the page by it, whatever a host adds. */
function markVersion(site: string): string {
  const file = join(site, 'index.html');
  const page = readFileSync(file, 'utf8');
  const version = createHash('sha256').update(page).digest('hex');
  writeFileSync(file, page.replace('</head>', `  <meta name="version" content="${version}" />\n  </head>`));
  return version;
}

/** Comes last, since the worker lists every other file. */
async function buildServiceWorker(site: string): Promise<void> {
  const version = markVersion(site);
  const { manifestEntries } = await getManifest({
    globDirectory: site,
    globPatterns: ['index.html', 'manifest.webmanifest', 'icon*', 'assets/**'],
    maximumFileSizeToCacheInBytes: Number.MAX_SAFE_INTEGER,
  });
  const files = manifestEntries.map((entry) => {
    // Hosts add lines to HTML and recompress pictures, so only the assets have to arrive byte for byte.
    if (!entry.url.startsWith('assets/')) return entry;
    const hash = createHash('sha256').update(readFileSync(resolve(site, entry.url)));
    return { ...entry, integrity: `sha256-${hash.digest('base64')}` };
  });
  const entry = join(root, 'sw', 'worker.ts');
  await build({
    configFile: false,
    root: dirname(entry),
    logLevel: 'warn',
    define: {
      'self.__WB_MANIFEST': JSON.stringify(files),
      PAGE_VERSION: JSON.stringify(version),
      'process.env.NODE_ENV': '"production"',
    },
    build: {
      outDir: site,
      emptyOutDir: false,
      lib: { entry, name: 'worker', formats: ['iife'], fileName: () => 'sw.js' },
    },
  });
}

const finishSite: Plugin = {
  name: 'finish-site',
  async writeBundle({ dir = join(root, 'dist') }) {
    copyEmbed(dir);
    copyStockfish(dir);
    await buildServiceWorker(dir);
  },
};

export default defineConfig({
  root,
  base: './',
  define: {
    SITE_MIRROR: JSON.stringify(process.env.TABLEBASE_SITE_MIRROR ?? null),
    STOCKFISH_FOLDER: JSON.stringify(STOCKFISH_FOLDER),
  },
  plugins: [finishSite],
});

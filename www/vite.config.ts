import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, defineConfig, type Plugin } from 'vite';
import { getManifest } from 'workbox-build';

const root = fileURLToPath(new URL('.', import.meta.url));
const packageFolder = join(root, '..', 'dist');

/** The package's browser files under their own names, for "Embed this position" to point at. */
function copyEmbed(site: string): void {
  for (const name of readdirSync(packageFolder)) {
    const forBrowsers = /\.(js|wasm|html)$/.test(name) && !/^(node|cli)/.test(name);
    if (forBrowsers) cpSync(join(packageFolder, name), join(site, 'embed', name));
  }
}

/** Comes last, since the worker lists every other file with its hash. */
async function buildServiceWorker(site: string): Promise<void> {
  const { manifestEntries } = await getManifest({
    globDirectory: site,
    globPatterns: ['index.html', 'manifest.webmanifest', 'icon*', 'assets/**'],
    maximumFileSizeToCacheInBytes: Number.MAX_SAFE_INTEGER,
  });
  const files = manifestEntries.map((entry) => {
    const hash = createHash('sha256').update(readFileSync(resolve(site, entry.url)));
    return { ...entry, integrity: `sha256-${hash.digest('base64')}` };
  });
  const entry = join(root, 'sw', 'worker.ts');
  await build({
    configFile: false,
    root: dirname(entry),
    logLevel: 'warn',
    define: { 'self.__WB_MANIFEST': JSON.stringify(files), 'process.env.NODE_ENV': '"production"' },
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
    await buildServiceWorker(dir);
  },
};

export default defineConfig({
  root,
  base: './',
  define: { SITE_MIRROR: JSON.stringify(process.env.TABLEBASE_SITE_MIRROR ?? null) },
  plugins: [finishSite],
});

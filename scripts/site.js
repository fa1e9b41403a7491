// Builds www/ into www/dist with Vite, and serves it.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { announce, root, run, runPackage } from './shell.js';
import { fingerprint, isStamped, stamp } from './stamp.js';

const configFile = join(root, 'www', 'vite.config.ts');
const site = join(root, 'www', 'dist');

/** Named one by one, endings bring those that they lead to, so that a phone can play any of them out. */
async function endingsOf(tables, dir) {
  const { openTablebase } = await import('../dist/node.js');
  const tablebase = await openTablebase({ dir });
  return tablebase.endings(tables.split(',')).finally(() => tablebase.close());
}

/** `tables` names a set, or endings with commas between, for a mirror inside the site. */
export async function buildSite({ tables } = {}) {
  const inputs = fingerprint(['www', 'dist/.stamp'], { tables });
  if (isStamped(site, inputs)) return;
  // Vite empties its output, so the tables wait elsewhere for the next build. They come first, as a wrong name fails here.
  const mirror = join(root, 'target', 'mirrors', fingerprint([], tables));
  if (tables) {
    announce(`Building the tables of ${tables}`);
    run(process.execPath, [
      join(root, 'dist', 'cli.js'),
      'build',
      '--dir',
      mirror,
      ...(await endingsOf(tables, mirror)),
    ]);
  }
  announce('Building the site');
  rmSync(site, { recursive: true, force: true });
  const env = tables ? { TABLEBASE_SITE_MIRROR: 'tables/' } : {};
  runPackage('vite/bin/vite.js', ['build', '--config', configFile, '--logLevel', 'warn'], { env });
  for (const served of tables ? ['manifest.json', 'parts'] : []) {
    cpSync(join(mirror, served), join(site, 'tables', served), { recursive: true });
  }
  stamp(site, inputs);
}

export async function serveSite({ port = process.env.PORT ?? '8080', host = 'localhost' } = {}) {
  const { preview } = await import('vite');
  const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
  const server = await preview({
    configFile: false,
    root: join(root, 'www'),
    // A missing file is a 404, as on a static host, and not the front page.
    appType: 'mpa',
    preview: { port: Number(port), host, headers },
  });
  console.log(`The site is at ${server.resolvedUrls.local[0] ?? server.resolvedUrls.network[0]} (Ctrl-C stops it)`);
}

// The small build of Stockfish. The site's build copies it, and nothing loads it until the visitor asks for a hint.
import { absolute } from '../app/route';

/** Set by the build. */
declare const STOCKFISH_FOLDER: string;

const FILES = ['stockfish.js', 'stockfish.wasm'].map((name) => absolute(STOCKFISH_FOLDER + name));
const CACHE = `stockfish-${absolute('.')}`;

/** Gives the URL of the engine's script. It first stores the files where the service worker finds them offline. */
export async function loadStockfish(signal: AbortSignal): Promise<string> {
  // Insecure origins and some private windows have no caches. The engine then works online.
  const cache = await globalThis.caches?.open(CACHE).catch(() => undefined);
  for (const url of FILES) {
    if (await cache?.match(url)) continue;
    const response = await fetch(url, { signal }).catch(() => undefined);
    signal.throwIfAborted();
    // Some hosts answer for a missing file with the front page.
    if (!response?.ok || response.headers.get('Content-Type')?.includes('html')) {
      throw new Error('Stockfish could not be downloaded. The first hint needs a connection.');
    }
    await cache?.put(url, response).catch(() => {});
  }
  for (const older of (await cache?.keys()) ?? []) if (!FILES.includes(older.url)) await cache?.delete(older);
  return FILES[0] as string;
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

/** The gzipped bytes of each file that a board needs on a page without isolation. */
export function embedSizes(dist: string): Map<string, number> {
  const files = new Set(['element.js', 'worker.js', 'plain.wasm']);
  const sizes = new Map<string, number>();
  // The set grows by the chunks that its scripts import, but for those loaded on first use, which a board never asks for.
  for (const file of files) {
    const bytes = readFileSync(join(dist, file));
    sizes.set(file, gzipSync(bytes, { level: 9 }).length);
    if (!file.endsWith('.js')) continue;
    for (const [, chunk] of bytes.toString().matchAll(/(?:from|import)"\.\/([\w-]+\.js)"/g)) files.add(chunk as string);
  }
  return sizes;
}

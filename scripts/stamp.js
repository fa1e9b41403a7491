// A step is skipped when the stamp in its output folder matches the fingerprint of its inputs.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root } from './shell.js';

const STAMP = '.stamp';
const OUTPUTS = new Set(['dist', 'node_modules']);

/** A hash of these files and folders, by name and content, and of the settings. */
export function fingerprint(paths, settings) {
  const hash = createHash('sha256').update(JSON.stringify(settings ?? null));
  const add = (path, name) => {
    if (!existsSync(path)) return;
    if (statSync(path).isFile()) {
      hash.update(`\0${name}\0`).update(readFileSync(path));
      return;
    }
    for (const entry of readdirSync(path).sort()) {
      if (!OUTPUTS.has(entry)) add(join(path, entry), `${name}/${entry}`);
    }
  };
  for (const path of paths) add(resolve(root, path), path);
  return hash.digest('hex').slice(0, 16);
}

export function isStamped(folder, inputs) {
  const file = resolve(root, folder, STAMP);
  return existsSync(file) && readFileSync(file, 'utf8') === inputs;
}

export function stamp(folder, inputs) {
  writeFileSync(resolve(root, folder, STAMP), inputs);
}

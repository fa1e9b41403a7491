// Checks that imports point one way: from each folder only to those listed before it, and never in a circle.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import ts from 'typescript';
import { rustImports } from './rust-imports.js';
import { announce, root, StepFailed } from './shell.js';

/** The folders and top-level files of each source tree, lowest first. */
const LAYERS = {
  'crate/src': `chess error.rs parallel.rs notation rows slices solver table format storage build probe search prove verify.rs
    answer analysis engine allocator.rs wasm lib.rs`,
  'js/src': `errors.ts results.ts options.ts tablebase.ts util rpc engine platform store mirror worker pool tables api
    index.ts node.ts element cli`,
};

/** @typedef {Map<string, string[]>} Imports The files that each file imports, by their paths within one tree. */

/** @returns {Map<string, string>} The text of each source file under a folder. */
function readSources(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => /\.(rs|tsx?)$/.test(file));
  return new Map(files.sort().map((file) => [file.replaceAll(sep, '/'), readFileSync(join(folder, file), 'utf8')]));
}

/**
 * Imports of types count too, since a reader has to follow them.
 * @returns {Imports}
 */
export function typeScriptImports(sources) {
  const importsOf = (file, text) =>
    ts.preProcessFile(text).importedFiles.flatMap(({ fileName }) => {
      if (!fileName.startsWith('.')) return [];
      const path = posix.join(posix.dirname(file), fileName).replace(/\.(js|tsx?)$/, '');
      return [`${path}.ts`, `${path}.tsx`, `${path}/index.ts`].filter((candidate) => sources.has(candidate));
    });
  return new Map([...sources].map(([file, text]) => [file, importsOf(file, text)]));
}

function upwardImports(imports, layers) {
  const layerOf = (file) => file.split('/')[0];
  const unlisted = new Set([...imports.keys()].map(layerOf).filter((layer) => !layers.includes(layer)));
  if (unlisted.size > 0) return [...unlisted].map((layer) => `${layer} is not among the layers of scripts/imports.js`);
  const height = (file) => layers.indexOf(layerOf(file));
  return [...imports].flatMap(([file, targets]) =>
    targets.filter((target) => height(target) > height(file)).map((target) => `${file} imports ${target}, above it`),
  );
}

function circles(imports) {
  const [found, finished] = [[], new Set()];
  function visit(file, path) {
    if (path.includes(file)) found.push(`a circle: ${[...path.slice(path.indexOf(file)), file].join(' > ')}`);
    if (path.includes(file) || finished.has(file)) return;
    for (const target of new Set(imports.get(file))) visit(target, [...path, file]);
    finished.add(file);
  }
  for (const file of imports.keys()) visit(file, []);
  return found;
}

/** A sentence for each import that points the wrong way. */
export function wrongImports(imports, layers) {
  return [...upwardImports(imports, layers), ...circles(imports)];
}

export function checkImports() {
  announce('Checking the direction of imports');
  const wrong = Object.entries(LAYERS).flatMap(([folder, layers]) => {
    const importsIn = folder.startsWith('crate') ? rustImports : typeScriptImports;
    const imports = importsIn(readSources(join(root, folder)));
    return wrongImports(imports, layers.split(/\s+/)).map((fault) => `${folder}: ${fault}`);
  });
  if (wrong.length > 0) throw new StepFailed(wrong.join('\n'));
}

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { announce, npm, root } from './shell.js';

const read = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));

/** Runs `npm ci` unless every direct dependency is there in its locked version. */
export function installPackages() {
  const { packages } = read('package-lock.json');
  const wanted = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies });
  const isInstalled = (name) =>
    existsSync(join(root, 'node_modules', name, 'package.json')) &&
    read('node_modules', name, 'package.json').version === packages[`node_modules/${name}`].version;
  if (wanted.every(isInstalled)) return;
  announce('Installing the npm packages');
  // Without --ignore-scripts npm would run `prepare`, which comes back here.
  npm(['ci', '--ignore-scripts', '--include=dev', '--global=false', '--dry-run=false']);
}

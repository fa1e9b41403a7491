import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { announce, npm, root, StepFailed } from './shell.js';

const read = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));

/** Refuses a Node that `engines` does not admit. It runs before anything is installed, so it reads the range itself. */
export function checkNodeVersion() {
  const range = read('package.json').engines.node;
  const [major, minor] = process.versions.node.split('.').map(Number);
  const isAdmitted = [...range.matchAll(/(\^|>=)(\d+)\.(\d+)/g)].some(([, sign, leastMajor, leastMinor]) =>
    major === Number(leastMajor) ? minor >= Number(leastMinor) : sign === '>=' && major > Number(leastMajor),
  );
  if (isAdmitted) return;
  throw new StepFailed(
    `Node ${process.versions.node} cannot run the build, which needs ${range}. Install a newer Node.`,
  );
}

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

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/paths.ts';

/** The path of something that a release wrote. Those at the top are from c8a95d2, and each later release has a folder. */
export const fixture = (name: string) => join(root, 'tests', 'release', 'fixtures', name);

export const recorded = (name: string) => JSON.parse(readFileSync(fixture(`${name}.json`), 'utf8'));

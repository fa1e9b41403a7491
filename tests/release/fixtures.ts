import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/paths.ts';

/** The path of something that the release wrote when record.ts ran it. */
export const fixture = (name: string) => join(root, 'tests', 'release', 'fixtures', name);

export const recorded = (name: string) => JSON.parse(readFileSync(fixture(`${name}.json`), 'utf8'));

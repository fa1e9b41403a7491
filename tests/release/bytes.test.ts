// Today's solver writes every table byte for byte as format version 1 has it.
import { expect, test } from 'vitest';
import { RECORDED_HASHES } from '../../scripts/test-tables.js';
import { sharedTables } from '../support/tables.ts';
import { hashesOf } from './hashes.ts';

test('the hashes cover the 35 endings of up to four men in all four metrics', () => {
  expect(Object.keys(RECORDED_HASHES['up to four men'])).toHaveLength(35 * 4);
});

test.for(Object.entries(RECORDED_HASHES))('tables are unchanged: %s', { timeout: 3_600_000 }, async ([, hashes]) => {
  const tables = Object.keys(hashes);
  expect(hashesOf(await sharedTables(tables), tables)).toEqual(hashes);
});

// The fuzz target of the manifest's parser. Most random bytes are not even JSON, so it changes the values of a sound
// manifest as well as its bytes. `npm run fuzz -- manifest` runs it for longer, from a new seed.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TablebaseError } from '../../js/src/errors.ts';
import { formatManifest, type Manifest, parseManifest, partPath } from '../../js/src/store/manifest.ts';
import { mutated, SEED } from '../library/mutations.ts';

const seconds = Number(process.env.TABLEBASE_FUZZ_SECONDS ?? 0);

const part = (digit: string, bytes: number) => ({ hash: digit.repeat(64), bytes });
const SOUND = formatManifest([
  { table: 'KQvK.wdl', bytes: 216, parts: [part('a', 216)] },
  { table: 'KRvK-Q.dtm', bytes: 65_537, parts: [part('0', 65_536), part('f', 1)] },
]);

const value = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom<unknown>(0, 1, 216, 65_536, 65_537, 2 ** 23 + 1, 2 ** 53, 'KQvK.wdl', part('b', 65_536)),
  fc.stringMatching(/^[KQv./\\\n-]{1,8}\.(wdl|dtz)\n?$/),
  fc.stringMatching(/^[0-9a-f]{62}[0-9a-fA./\n]{1,3}$/),
);

/** Other values in up to three places, which are counted in the order of the text. */
const withOtherValues = fc.array(fc.tuple(fc.nat(22), value), { minLength: 1, maxLength: 3 }).map((changes) => {
  const byPlace = new Map(changes);
  let place = 0;
  return JSON.stringify(JSON.parse(SOUND), (_, old) => structuredClone(byPlace.get(place++)) ?? old);
});

function read(text: string): Manifest | undefined {
  try {
    return parseManifest(text, 'The manifest');
  } catch (error) {
    if (error instanceof TablebaseError) return undefined;
    throw error;
  }
}

test('any text is refused with a clear error, or is safe to act on', { timeout: 1000 * (seconds + 120) }, () => {
  const counts = { accepted: 0, refused: 0 };
  const property = fc.property(fc.oneof(withOtherValues, mutated(Buffer.from(SOUND)).map(String)), (text) => {
    const manifest = read(text);
    counts[manifest ? 'accepted' : 'refused']++;
    if (!manifest) return;
    for (const { table, bytes, parts } of manifest.values()) {
      expect(table).not.toMatch(/[/\\\s]|\.\./);
      for (const { hash } of parts) expect(partPath(hash)).toMatch(/^parts\/[0-9a-f]{64}\.bin$/);
      expect(parts.every((part) => Number.isSafeInteger(part.bytes) && part.bytes > 0)).toBe(true);
      expect(parts.reduce((sum, part) => sum + part.bytes, 0)).toBe(bytes);
    }
    expect(read(formatManifest(manifest.values()))).toEqual(manifest);
  });
  if (seconds === 0) fc.assert(property, { seed: SEED, numRuns: 2000 });
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; ) fc.assert(property, { numRuns: 2000 });
  if (seconds > 0) console.log(counts);
  expect(Math.min(counts.accepted, counts.refused)).toBeGreaterThan(0);
});

import fc from 'fast-check';

export const SEED = 1977;

/** `original` with a bit flipped, a byte or a length field overwritten, or a piece cut or added, near its start. */
export function mutated(original: Uint8Array, within = original.length): fc.Arbitrary<Buffer> {
  const edits: ((data: Buffer, at: number, byte: number) => Buffer)[] = [
    (data, at, byte) => data.fill((data[at] ?? 0) ^ (1 << (byte % 8)), at, at + 1),
    (data, at, byte) => data.fill(byte, at, at + 1),
    (data, at) => data.fill(255, at, Math.min(at + 4, data.length)),
    (data, at) => data.subarray(0, at),
    (data, at, byte) => Buffer.concat([data.subarray(0, at), data.subarray(at + 1 + (byte % 4))]),
    (data, at, byte) => Buffer.concat([data.subarray(0, at), Buffer.of(byte), data.subarray(at)]),
  ];
  return fc
    .tuple(fc.constantFrom(...edits), fc.noBias(fc.nat(Math.min(within, original.length) - 1)), fc.nat(255))
    .map(([edit, at, byte]) => edit(Buffer.from(original), at, byte));
}

export type Bytes = Uint8Array<ArrayBuffer>;

export const MIB = 1024 * 1024;
export const WASM_PAGE_BYTES = 64 * 1024;

export function sum<T>(items: Iterable<T>, amount: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += amount(item);
  return total;
}

export const totalBytes = (items: Iterable<{ bytes: number }>): number => sum(items, ({ bytes }) => bytes);

export function concat(pieces: readonly Bytes[]): Bytes {
  const whole = new Uint8Array(sum(pieces, (piece) => piece.length));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

export const formatBytes = (bytes: number): string =>
  bytes < MIB ? `${Math.ceil(bytes / 1024)} KiB` : `${(bytes / MIB).toFixed(1)} MiB`;

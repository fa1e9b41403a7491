/** A whole Syzygy WDL file. White always wins this ending, which the format says in the header alone. */
export const SYZYGY = {
  name: 'KQRRRvK.rtbw',
  bytes: [
    ...[0x71, 0xe8, 0x23, 0x5d, 1, 0],
    ...[6, 14, 5, 4, 4, 4].map((man) => man * 0x11),
    ...[0x80, 4, 0x80, 0],
    ...Array<number>(64).fill(0),
  ],
};

import { sha256 } from '@noble/hashes/sha2.js';
import { sleep } from './async.js';
import { type Bytes, MIB } from './bytes.js';

/** SHA-256 in JavaScript. It pauses every 2 MiB, so that the page stays responsive. */
export async function sha256Of(data: Bytes): Promise<Uint8Array> {
  const hash = sha256.create();
  for (let offset = 0; offset < data.length; offset += 2 * MIB) {
    if (offset > 0) await sleep(0);
    hash.update(data.subarray(offset, offset + 2 * MIB));
  }
  return hash.digest();
}

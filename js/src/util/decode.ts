// The one place where bytes become text. It carries a module of its own, so it is loaded only when a file is read.
import { base64 } from '../../wasm/text/inline.js';
import instantiate, { Decoder } from '../../wasm/text/tablebase.js';
import { refuse } from '../errors.js';

let ready: Promise<unknown> | undefined;

function load(): Promise<unknown> {
  ready ??= instantiate({ module_or_path: Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)) });
  return ready;
}

export interface Decoded {
  text: string;
  /** The name of the encoding that it was read in, such as `UTF-8` or `windows-1251`. */
  encoding: string;
  /** Whether some bytes had no meaning in that encoding. */
  hasErrors: boolean;
}

/** Decodes a whole file, in the encoding that `label` names or else in the one that it is recognised to have. */
export async function decode(bytes: Uint8Array, label?: string): Promise<Decoded> {
  await load();
  const decoder =
    (label ? Decoder.named(label) : Decoder.recognising(bytes, true)) ??
    refuse('encoding', 'the name of an encoding, such as windows-1251', label);
  return { text: decoder.decode(bytes, true), encoding: decoder.encoding, hasErrors: decoder.hasErrors };
}

/** Decodes each chunk as it comes, in the encoding that the first is recognised to have. */
export async function* decodeChunks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  await load();
  let decoder: Decoder | undefined;
  for await (const chunk of chunks) {
    decoder ??= Decoder.recognising(chunk, false);
    yield decoder.decode(chunk, false);
  }
  if (decoder) yield decoder.decode(new Uint8Array(), true);
}

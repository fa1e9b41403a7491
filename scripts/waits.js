// Works round a fault in the baseline compiler of V8 11, which Node 20 has: `memory.atomic.wait32` overwrites the last
// local of its function. A parked thread then waits on the wrong address for ever.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { runBinaryen } from './toolchain.js';

const waitingFunction = (offset) => `
 (func $wait${offset} (param i32 i32 i64) (result i32) (local $overwritten i32)
  (memory.atomic.wait32 offset=${offset} (local.get 0) (local.get 1) (local.get 2)))`;

/** Moves every wait of a module into a function of its own, whose last local is a spare. */
export function isolateWaits(module, features) {
  const text = `${module}.wat`;
  runBinaryen('wasm-dis', [...features, module, '-o', text]);
  const offsets = new Set();
  const source = readFileSync(text, 'utf8').replace(
    /^( *)\(memory\.atomic\.wait32(?: offset=(\d+))?$/gm,
    (_, indent, offset = '0') => {
      offsets.add(offset);
      return `${indent}(call $wait${offset}`;
    },
  );
  if (offsets.size === 0) throw new Error(`Found no wait in ${module}: has the output of wasm-dis changed?`);
  writeFileSync(text, `${source.slice(0, source.lastIndexOf(')'))}${[...offsets].map(waitingFunction).join('')})`);
  runBinaryen('wasm-as', [...features, text, '-o', module]);
  rmSync(text);
}

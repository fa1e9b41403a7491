import { messageOf, refuse, TablebaseError } from '../errors.js';
import type { FileUrls, OpenOptions } from '../options.js';
import { HELLO } from '../rpc/protocol.js';
import { compileOnce, type Platform, type Thread } from './platform.js';

const MILLISECONDS_TO_LOAD = 60_000;

/** Bundlers find these files, and copy them, by the exact form of each expression. */
const BESIDE_THIS_SCRIPT = {
  worker: () => new URL('./worker.js', import.meta.url),
  plain: () => new URL('./plain.wasm', import.meta.url),
  full: () => new URL('./full.wasm', import.meta.url),
  threaded: () => new URL('./threaded.wasm', import.meta.url),
};

function locate(file: keyof FileUrls, urls: FileUrls = {}): string {
  const base = globalThis.document?.baseURI ?? location.href;
  const given = urls[file];
  if (given !== undefined) {
    try {
      return new URL(given, base).href;
    } catch {
      refuse(`urls.${file}`, 'a URL', given);
    }
  }
  // Turbopack replaces each URL with an object whose `href` is only a path.
  const { href } = new URL(BESIDE_THIS_SCRIPT[file]().href, base);
  // Before version 8, Vite's dev server moves a package's scripts and leaves its other files behind.
  return href.replace('/node_modules/.vite/deps/', '/node_modules/endgame-tablebase/dist/');
}

async function compile(url: string): Promise<WebAssembly.Module> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // Only a streamed module is kept in the browser's code cache, and only this type may be streamed.
    return await (response.headers.get('content-type') === 'application/wasm'
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer()));
  } catch (cause) {
    if (!(cause instanceof WebAssembly.CompileError)) {
      throw new TablebaseError('network', `Could not load ${url}: ${messageOf(cause)}.`, { cause });
    }
    const needs = "It needs WebAssembly with SIMD, and 'wasm-unsafe-eval' in any Content-Security-Policy";
    throw new TablebaseError('unsupported', `Could not run ${url}. ${needs}. ${cause.message}`, { cause });
  }
}

const moduleAt = compileOnce(compile);

function startWorker(url: string): Promise<Thread> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(url, { type: 'module', name: HELLO });
    const fail = (cause: unknown): void => {
      clearTimeout(timer);
      worker.terminate();
      reject(cause);
    };
    const timer = setTimeout(fail, MILLISECONDS_TO_LOAD);
    worker.onerror = fail;
    worker.onmessage = ({ data }) => {
      if (data !== HELLO) return;
      clearTimeout(timer);
      resolve({
        post: (message, transfer) => worker.postMessage(message, transfer),
        listen(listener) {
          worker.onmessage = (event) => listener(event.data);
        },
        onDeath(listener) {
          worker.onmessageerror = () => listener('a message from a worker could not be read.');
          worker.onerror = (event) => {
            event.preventDefault();
            listener(event.message);
          };
        },
        terminate: () => worker.terminate(),
      });
    };
  });
}

/**
 * A worker's script must be of the page's origin and, on an isolated page, carry the isolation headers itself.
 * A `blob:` with a copy of the script meets both. One that imports the script is second best, as WebKit refuses it on
 * an isolated page, but it works where a Content-Security-Policy forbids the fetch.
 */
function spawner(url: string): () => Promise<Thread> {
  let isDirect = new URL(url).origin === globalThis.origin;
  let copy: string | undefined;
  return async () => {
    const thread = isDirect && (await startWorker(url).catch(() => undefined));
    if (thread) return thread;
    copy ??= await fetch(url)
      .then((response) => (response.ok ? response.text() : undefined))
      .catch(() => undefined);
    const bootstrap = URL.createObjectURL(
      new Blob([copy ?? `import ${JSON.stringify(url)}`], { type: 'text/javascript' }),
    );
    try {
      const started = await startWorker(bootstrap);
      isDirect = false;
      return started;
    } catch (cause) {
      copy = undefined;
      const hint = "From another origin it needs CORS, and 'worker-src blob:' in any Content-Security-Policy.";
      throw new TablebaseError('network', `Could not start the worker ${url}. ${hint}`, { cause });
    } finally {
      URL.revokeObjectURL(bootstrap);
    }
  };
}

export function browserPlatform({ urls }: OpenOptions): Platform {
  if (typeof Worker === 'undefined' || typeof WebAssembly === 'undefined') {
    throw new TablebaseError('unsupported', 'A tablebase needs workers and WebAssembly, which are not available here.');
  }
  return {
    cores: navigator.hardwareConcurrency || 1,
    sharesMemory: globalThis.crossOriginIsolated === true && typeof SharedArrayBuffer !== 'undefined',
    compile: async (variant) => moduleAt(locate(variant, urls)),
    spawn: spawner(locate('worker', urls)),
    async blobOf(pieces) {
      // A blob for each piece lets the browser move them to disk as they come.
      const blobs: Blob[] = [];
      for await (const piece of pieces) blobs.push(new Blob([piece]));
      return new Blob(blobs, { type: 'application/octet-stream' });
    },
    async syzygyFiles(files) {
      return Array.from<unknown>(files instanceof File || typeof files === 'string' ? [files] : files).map((file) =>
        file instanceof File
          ? { name: file.name, size: file.size, source: file }
          : refuse('In a browser, Syzygy files', 'File objects', file),
      );
    },
    engine: async (given) =>
      given === undefined ? undefined : (await import('../engine/worker.js')).engineWorker(given),
    engineAdvice: 'Copy Stockfish from the npm package stockfish to your site, and give its URL as the option engine.',
  };
}

import { readdir, readFile, stat } from 'node:fs/promises';
import { availableParallelism, homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../channel/failure.js';
import type { SyzygyFile, Variant } from '../channel/protocol.js';
import { TablebaseError } from '../errors.js';
import { FolderStore } from '../library/stores/folder.js';
import type { OpenOptions } from '../options.js';
import { refuse } from './check.js';
import { once, type Platform, type Thread } from './platform.js';

function locate(given: string | URL | undefined, usual: string): string {
  const url = given ?? new URL(usual, import.meta.url);
  return String(url).startsWith('file:') ? fileURLToPath(url) : resolve(String(url));
}

async function compile(path: string): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(await readFile(path));
  } catch (cause) {
    throw new TablebaseError('unsupported', `Could not load ${path}: ${messageOf(cause)}`, { cause });
  }
}

function spawn(path: string): Promise<Thread> {
  return new Promise((started, reject) => {
    // The process's own flags, such as --input-type, are not meant for this script.
    const worker = new Worker(path, { execArgv: [] });
    let onDeath = (cause: unknown): void =>
      reject(new TablebaseError('unsupported', `Could not start the worker ${path}: ${messageOf(cause)}`, { cause }));
    worker.on('error', (error) => onDeath(error));
    worker.on('exit', () => onDeath('a worker ended.'));
    worker.once('message', () =>
      started({
        post: (message, transfer) => worker.postMessage(message, transfer),
        listen: (listener) => worker.on('message', listener),
        setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
        onDeath(listener) {
          onDeath = listener;
        },
        terminate: () => void worker.terminate(),
      }),
    );
  });
}

async function syzygyFilesAt(path: string): Promise<SyzygyFile[]> {
  try {
    const names = (await stat(path)).isDirectory() ? await readdir(path) : undefined;
    const paths = names?.filter((name) => /\.rtb[wz]$/i.test(name)).map((name) => join(path, name)) ?? [path];
    return await Promise.all(
      paths.sort().map(async (source) => ({ name: basename(source), size: (await stat(source)).size, source })),
    );
  } catch (cause) {
    throw new TablebaseError('missing-table', `Could not read Syzygy files at ${path}: ${messageOf(cause)}`, { cause });
  }
}

const usualFolder = (): string => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'endgame-tablebase');

export function nodePlatform({ dir, urls = {} }: OpenOptions): Platform {
  const moduleOf = (variant: Variant) => once(() => compile(locate(urls[variant], `${variant}.wasm`)));
  const modules = { plain: moduleOf('plain'), full: moduleOf('full'), threaded: moduleOf('threaded') };
  return {
    cores: availableParallelism(),
    sharesMemory: true,
    openStore: async () => new FolderStore(dir ?? usualFolder()),
    compile: (variant) => modules[variant](),
    spawn: () => spawn(locate(urls.worker, 'node-worker.js')),
    async syzygyFiles(files) {
      const paths = Array.from<unknown>(typeof files === 'string' || files instanceof Blob ? [files] : files).map(
        (path) => (typeof path === 'string' ? resolve(path) : refuse('Under Node, Syzygy files', 'paths', path)),
      );
      return (await Promise.all(paths.map(syzygyFilesAt))).flat();
    },
  };
}

import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, openAsBlob, rmSync } from 'node:fs';
import { appendFile, readdir, readFile, stat } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { engineProcess } from '../engine/process.js';
import { messageOf, outOfMemory, refuse, TablebaseError } from '../errors.js';
import type { FileUrls, OpenOptions } from '../options.js';
import type { SyzygyFile } from '../rpc/protocol.js';
import { type Bytes, MIB, sum } from '../util/bytes.js';
import { compileOnce, type Platform, type Thread } from './platform.js';

const SYZYGY_DEPTH = 3;
const LARGEST_BLOB_IN_MEMORY = 16 * MIB;

/**
 * The folders that may hold the package's worker and modules. They lie beside this script, unless a bundler has moved
 * it into a program. Then they may have been copied beside that program, or the package may be installed above it.
 */
function* packageFolders(): Generator<string> {
  // A bundle in CommonJS has no `import.meta.url`.
  if (import.meta.url) yield dirname(fileURLToPath(import.meta.url));
  const program = dirname(resolve(process.argv[1] ?? 'program'));
  yield program;
  for (let folder = program, below = ''; folder !== below; below = folder, folder = dirname(folder)) {
    yield join(folder, 'node_modules', 'endgame-tablebase', 'dist');
  }
}

function locate(file: keyof FileUrls, urls: FileUrls): string {
  const given = urls[file];
  if (given !== undefined) return String(given).startsWith('file:') ? fileURLToPath(given) : resolve(String(given));
  const name = file === 'worker' ? 'node-worker.js' : `${file}.wasm`;
  const path = [...packageFolders()].map((folder) => join(folder, name)).find((candidate) => existsSync(candidate));
  if (path) return path;
  throw new TablebaseError(
    'unsupported',
    `Could not find ${name}. If this program is bundled, copy node-worker.js and the .wasm files from ` +
      `endgame-tablebase/dist to its folder, or set the option urls.${file} to the path of the file.`,
  );
}

async function compile(path: string): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(await readFile(path));
  } catch (cause) {
    throw new TablebaseError('unsupported', `Could not load ${path}: ${messageOf(cause)}`, { cause });
  }
}

const moduleAt = compileOnce(compile);

function spawn(path: string): Promise<Thread> {
  return new Promise((started, reject) => {
    // The process's own flags, such as --input-type, are not meant for this script.
    const worker = new Worker(path, { execArgv: [] });
    let onDeath = (cause: unknown): void =>
      reject(new TablebaseError('unsupported', `Could not start the worker ${path}: ${messageOf(cause)}`, { cause }));
    worker.on('error', (error: NodeJS.ErrnoException) =>
      onDeath(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? outOfMemory() : error),
    );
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

/** Sets are downloaded into subfolders such as `3-4-5/wdl/`. The depth is limited, since links can form a circle. */
async function syzygyPathsIn(folder: string, depth: number): Promise<string[]> {
  const paths: string[] = [];
  for (const name of (await readdir(folder)).sort()) {
    const path = join(folder, name);
    if (/\.rtb[wz]$/i.test(name)) paths.push(path);
    // Whatever is no folder, or a folder that may not be read such as lost+found, is passed over.
    else if (depth > 0) paths.push(...(await syzygyPathsIn(path, depth - 1).catch(() => [])));
  }
  return paths;
}

const unreadableSyzygy = (path: string, cause: unknown): TablebaseError =>
  new TablebaseError('missing-table', `Could not read Syzygy files at ${path}: ${messageOf(cause)}`, { cause });

/** The Syzygy files in a folder. The path of a file gives itself. */
async function syzygyFilesAt(path: string, warn: (warning: TablebaseError) => void): Promise<SyzygyFile[]> {
  const sources = await stat(path)
    .then((status) => (status.isDirectory() ? syzygyPathsIn(path, SYZYGY_DEPTH) : [path]))
    .catch((cause) => Promise.reject(unreadableSyzygy(path, cause)));
  const message = `${path} holds no Syzygy files (.rtbw or .rtbz), nor do its subfolders.`;
  if (sources.length === 0) warn(new TablebaseError('missing-table', message));
  const files: SyzygyFile[] = [];
  for (const source of sources) {
    const status = await stat(source).catch((cause) => warn(unreadableSyzygy(source, cause)));
    if (status) files.push({ name: basename(source), size: status.size, source });
  }
  return files;
}

let temporaryFolder: string | undefined;

/** A blob reads its file whenever it is used, and so do its slices, so the file must last as long as the process. */
function temporaryFile(): string {
  if (!temporaryFolder) {
    const folder = mkdtempSync(join(tmpdir(), 'endgame-tablebase-'));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    temporaryFolder = folder;
  }
  return join(temporaryFolder, randomUUID());
}

async function blobOf(pieces: AsyncIterable<Bytes>): Promise<Blob> {
  const type = 'application/octet-stream';
  const held: Bytes[] = [];
  let path: string | undefined;
  try {
    for await (const piece of pieces) {
      held.push(piece);
      if (!path && sum(held, ({ length }) => length) <= LARGEST_BLOB_IN_MEMORY) continue;
      path ??= temporaryFile();
      for (const each of held.splice(0)) await appendFile(path, each);
    }
    return path ? await openAsBlob(path, { type }) : new Blob(held, { type });
  } catch (cause) {
    if (path) rmSync(path, { force: true });
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    throw new TablebaseError('quota', `Could not write a temporary file: ${cause.message}. exportStream needs none.`, {
      cause,
    });
  }
}

export function nodePlatform({ urls = {} }: OpenOptions): Platform {
  return {
    cores: availableParallelism(),
    sharesMemory: true,
    compile: async (variant) => moduleAt(locate(variant, urls)),
    spawn: async () => spawn(locate('worker', urls)),
    blobOf,
    async syzygyFiles(files, warn) {
      const paths = Array.from<unknown>(typeof files === 'string' || files instanceof Blob ? [files] : files).map(
        (path) => (typeof path === 'string' ? resolve(path) : refuse('Under Node, Syzygy files', 'paths', path)),
      );
      return (await Promise.all(paths.map((path) => syzygyFilesAt(path, warn)))).flat();
    },
    engineAdvice: 'Install Stockfish, or name another UCI engine with the option engine.',
    async engine(given) {
      const wrong = () => refuse('Under Node, engine', 'a program, or a list of a program and its arguments', given);
      const [command, ...args] = [given ?? 'stockfish'].flat().map((word) => {
        if (word instanceof URL && word.protocol === 'file:') return fileURLToPath(word);
        return typeof word === 'string' ? word : wrong();
      });
      return engineProcess(command || wrong(), args);
    },
  };
}

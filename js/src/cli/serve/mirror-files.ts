// Serves the table folder as a mirror: its manifest and its parts, and no other file. Hono's own `serveStatic` follows
// links and knows no `ETag`.
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { type Context, Hono } from 'hono';
import parseRange from 'range-parser';
import { ignore } from '../../util/async.js';

async function sendFile(context: Context, path: string, headers: Record<string, string>): Promise<Response> {
  // A link could lead out of the folder. The file is opened once, since a build may replace it at any time.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW).catch(ignore);
  const status = await file?.stat();
  if (!file || !status?.isFile()) {
    await file?.close();
    return context.notFound();
  }
  const { size, mtimeMs, ino } = status;
  const tag = `"${[size, mtimeMs, ino].map((number) => number.toString(36)).join('-')}"`;
  const header = (name: string) => context.req.header(name);
  if (header('If-None-Match')?.includes(tag) || header('If-None-Match') === '*') {
    await file.close();
    return context.body(null, 304, { ...headers, ETag: tag });
  }
  // A range of a file that has changed is answered with the whole, and so is an end that is longer than the file.
  const asked = (header('If-Range') ?? tag) === tag ? (header('Range') ?? '') : '';
  const fitted = asked.replace(/(?<=[=,]\s*)-(\d+)/g, (_, length) => `-${Math.min(size, Number(length))}`);
  const ranges = parseRange(size, fitted, { combine: true });
  if (ranges === -1) {
    await file.close();
    return context.body(null, 416, { 'Content-Range': `bytes */${size}` });
  }
  // HTTP lets a server answer with the whole file where several ranges are asked for.
  const range = ranges !== -2 && ranges.type === 'bytes' && ranges.length === 1 ? ranges[0] : undefined;
  const all = {
    ...headers,
    ...(range && { 'Content-Range': `bytes ${range.start}-${range.end}/${size}` }),
    'Content-Length': String(range ? range.end - range.start + 1 : size),
    'Accept-Ranges': 'bytes',
    ETag: tag,
  };
  if (context.req.method !== 'HEAD') {
    return context.body(Readable.toWeb(file.createReadStream(range)) as ReadableStream, range ? 206 : 200, all);
  }
  await file.close();
  return context.body(null, range ? 206 : 200, all);
}

export function mirrorFiles(folder: string): Hono {
  return new Hono()
    .get('/manifest.json', (context) =>
      sendFile(context, join(folder, 'manifest.json'), {
        'Content-Type': 'application/json',
        'Cache-Control': 'no-cache',
      }),
    )
    .get('/parts/:name{[0-9a-f]{64}\\.bin}', (context) =>
      sendFile(context, join(folder, 'parts', context.req.param('name')), {
        'Content-Type': 'application/octet-stream',
        // A part is named by its hash.
        'Cache-Control': 'public, max-age=31536000, immutable',
      }),
    );
}

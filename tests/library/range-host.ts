import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from '../support/server.ts';

export interface Line {
  latencyMs?: number;
  bitsPerSecond?: number;
  /** Changes what is sent for a range, as hosts with quirks do. */
  quirk?: (
    answer: { status: number; headers: Record<string, string>; body: Buffer },
    file: Buffer,
    from: number,
  ) => void;
}

/** Makes a server honour `Range`, over one shared line, and counts the traffic for parts. */
export function rangeHost({ latencyMs = 0, bitsPerSecond = Infinity, quirk }: Line = {}) {
  /** A request belongs to the round after the latest that had been answered when it arrived. */
  const traffic = { bytes: 0, requests: 0, rounds: 0 };
  let freeAt = 0;
  const fault: Fault = async (request, response, file) => {
    if (!file) return false;
    const round = traffic.rounds + 1;
    const answer = { status: 200, headers: {} as Record<string, string>, body: file };
    const [, from, to] = /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? '')?.map(Number) ?? [];
    if (from !== undefined && to !== undefined) {
      const headers = { 'Content-Range': `bytes ${from}-${to}/${file.length}` };
      Object.assign(answer, { status: 206, headers, body: file.subarray(from, to + 1) });
      quirk?.(answer, file, from);
    }
    await sleep(latencyMs);
    response.writeHead(answer.status, { ...answer.headers, 'Content-Length': answer.body.length });
    for (let sent = 0; sent < answer.body.length; sent += 65_536) {
      const piece = answer.body.subarray(sent, sent + 65_536);
      freeAt = Math.max(freeAt, performance.now()) + (8000 * piece.length) / bitsPerSecond;
      if (bitsPerSecond < Infinity) await sleep(freeAt - performance.now());
      response.write(piece);
    }
    response.end();
    if (request.url?.includes('/parts/')) {
      traffic.bytes += answer.body.length;
      traffic.requests++;
      traffic.rounds = Math.max(traffic.rounds, round);
    }
    return true;
  };
  return { fault, traffic };
}

// A program written against the release's library. It uses every method and option, and gives back what it was told.
// It is sent to a page as text, so it can use nothing but its arguments.
import type * as Library from 'endgame-tablebase';

export interface Setting {
  /** What differs between Node and a page: `dir` or `urls`. */
  options: Library.OpenOptions;
  /** A mirror of the tables of three men. */
  mirror: string;
  /** The Syzygy file of syzygy.ts. */
  syzygy: Library.SyzygyFiles;
}

export async function useLibrary({ openTablebase, TablebaseError }: typeof Library, setting: Setting) {
  const { options, mirror, syzygy } = setting;
  const mateInTwo = '2k5/7Q/8/3K4/8/8/8/8 w - - 0 1';
  const tooSlow = '8/8/8/4k3/8/8/8/KR6 w - - 90 1';
  const sixMen = '7k/8/8/8/8/8/8/KRRRQ3 w - - 0 1';
  const blunder = `[Event "Blunder"]\n[FEN "${mateInTwo}"]\n\n1. Qb7+ Kxb7 1/2-1/2\n\n`;
  const study = `${blunder}[Event "Study"]\n[FEN "${mateInTwo}"]\n\n1. Kc6 Kb8 2. Qb7# 1-0\n`;

  const failure = (work: Promise<unknown>): Promise<Library.ErrorCode | string> =>
    work.then(
      () => 'no failure',
      (error: Error) => (error instanceof TablebaseError ? `${error.name} ${error.code}` : error.name),
    );
  const all = async <Item>(items: AsyncIterable<Item>) => {
    const found: Item[] = [];
    for await (const item of items) found.push(item);
    return found;
  };
  const names = (tables: { table: string }[]) => tables.map(({ table }) => table).sort();
  const words = (text: string) => text.trim().split(/\s+/).join(' ');
  const kinds = (value: object = {}) => Object.fromEntries(Object.entries(value).map(([k, v]) => [k, typeof v]));
  const planned = (plan: Library.Plan) => ({
    fields: kinds(plan),
    step: kinds(plan.missing[0]),
    missing: plan.missing.map(({ action, table }) => `${action} ${table}`).sort(),
  });

  const tb: Library.Tablebase = await openTablebase({ threads: 1, budgetBytes: 50_000_000, ...options });
  const request: Library.RequestOptions = {
    missing: 'auto',
    priority: 'foreground',
    signal: new AbortController().signal,
    onProgress: () => {},
  };
  const pinned = async () => names((await tb.list()).filter((table) => table.pinned));

  async function gettingTables() {
    const [changed, jobs, progress]: [string[], Library.QueuedJob[], Library.Progress[]] = [[], [], []];
    const stops = [tb.onChange((tables) => changed.push(...tables)), tb.onQueue(() => jobs.push(...tb.queue()))];
    const ofEnding = planned(await tb.plan('KPvK', { metrics: ['dtc'], missing: 'build', signal: request.signal }));
    const ofFen = planned(await tb.plan(mateInTwo, { rule50: false, partial: true }));
    const absent = await failure(tb.wdl(mateInTwo, { missing: 'fail' }));
    await tb.ensure('kqk', { missing: 'build', priority: 'background', onProgress: (step) => progress.push(step) });
    tb.setMirror(new URL(mirror));
    await tb.ensure(['KRvK.dtz'], { missing: 'fetch' });
    tb.setMirror(undefined);
    const list = await tb.list();
    for (const stop of stops) stop();

    const stop = tb.onQueue(() => tb.cancel('KBNvK.wdl'));
    const cancelled = await failure(tb.ensure('KBNvK.wdl'));
    stop();
    const aborted = await failure(tb.wdl(tooSlow, { signal: AbortSignal.abort() }));
    await tb.ensure(tooSlow, { metrics: ['dtz'], partial: false });
    return {
      plans: { ofEnding, ofFen },
      failures: { absent, cancelled, aborted },
      list: Object.fromEntries(list.map((stored) => [stored.table, stored])),
      changed: [...new Set(changed)].sort(),
      job: kinds(jobs[0]),
      progress: kinds(progress[0]),
      endings: [await tb.endings(['krkrp', 'KvKR-q']), await tb.endings('3'), (await tb.endings('common')).length],
      threads: tb.threads,
      tookMemory: tb.peakMemoryBytes > 0,
    };
  }

  async function positions() {
    const verdicts: Library.Category[] = [];
    const onVerdict = ({ category }: Library.Verdict) => verdicts.push(category);
    const answer: Library.Answer = await tb.probe('8/k1P5/2K5/8/8/8/8/8 w', { ...request, onVerdict });
    const ask = async (resource: string | URL | Request) => {
      const response: Response = await tb.fetch(resource, request);
      return { status: response.status, category: response.ok ? ((await response.json()).category ?? null) : null };
    };
    const server = 'https://tablebase.invalid';
    const heatmap = await tb.heatmap(mateInTwo, 'h7', { ...request, metrics: ['dtm'], rule50: false });
    const bitbase: Library.Bitbase = await tb.bitbase(['KPvK'], request);
    const results: Library.Wdl[] = [
      bitbase.wdl('8/4k3/8/4K3/4P3/8/8/8 w'),
      bitbase.probe([36, 6, 28, 1, 52, 14], 'black', 20),
    ];
    const unpacked = { results, endings: bitbase.endings, holdsBytes: bitbase.bytes > 0 };
    bitbase.close();
    return {
      answer,
      verdicts,
      withRule: { ...(await tb.probe(tooSlow, { metrics: ['dtc'] })), moves: undefined },
      withoutRule: (await tb.probe(tooSlow, { metrics: [], rule50: false })).category,
      partial: (await tb.probe(sixMen, { partial: true })).category,
      wdl: await tb.wdl(tooSlow, request),
      mainline: await tb.mainline(mateInTwo, { ...request, metric: 'dtz', rule50: false }),
      mainlinePgn: words(await tb.mainlinePgn(mateInTwo, { metric: 'dtm' })),
      perfect: await tb.bestMove(mateInTwo, { ...request, style: 'perfect', metrics: ['dtm'], rule50: true }),
      testing: (await tb.bestMove(mateInTwo, { style: 'testing', history: [mateInTwo], seed: 1 }))?.outcome,
      noMove: await tb.bestMove('1k6/1Q6/2K5/8/8/8/8/8 b'),
      heatmap: { ...heatmap, squares: heatmap.squares.slice(54, 59), count: heatmap.squares.length },
      described: await tb.describe('k7/8/8/8/8/8/8/K7_b'),
      typed: [await tb.parseMove(mateInTwo, 'kc6'), await tb.parseMove(mateInTwo, 'Ke8')],
      fetched: [
        await ask(`${server}/standard?fen=${mateInTwo.replaceAll(' ', '_')}`),
        await ask(new URL(`${server}/standard/mainline?fen=${mateInTwo}`)),
        await ask(new Request(`${server}/standard?fen=${sixMen}`)),
        await ask(`${server}/standard/mainline?fen=${sixMen}`),
        await ask(`${server}/standard?fen=nonsense`),
        await ask(`${server}/elsewhere`),
      ],
      unpacked,
    };
  }

  async function wholeTables() {
    const flat: File = await tb.exportFlat('KRvK', { ...request, metric: 'dtz', turn: 'black' });
    const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await flat.arrayBuffer()));
    const zugzwangs: Library.Zugzwang[] = await all(tb.zugzwangs('KPvK', request));
    const filter: Library.SampleOptions = { outcome: 'win', turn: 'white', squares: ['Pa2'], onlyMove: true };
    return {
      stats: await tb.stats('KQvK', { ...request, metric: 'dtm' }),
      verified: await tb.verify('KQvK', { ...request, metrics: ['dtm'], sample: 100, seed: 2 }),
      zugzwangs: { count: zugzwangs.length, first: zugzwangs[0] },
      found: await all(tb.search('KPvK', { ...request, ...filter, metric: 'dtm', rule50: false, limit: 2 })),
      byDistance: [
        (await all(tb.search('KQvK', { distance: 19 }))).length,
        (await all(tb.search('KQvK', { distance: [19, 20] }))).length,
        (await all(tb.search('KQvK', { distance: { min: 1, max: 1 } }))).length,
      ],
      samples: [await tb.sample('KPvK', { ...filter, seed: 5 }), await tb.sample('KRvK', { outcome: 'cursed-win' })],
      flat: { name: flat.name, digest: btoa(String.fromCharCode(...digest)) },
    };
  }

  async function games() {
    const bytes = new TextEncoder().encode(study);
    const { games, pgn } = await tb.annotate(new Blob([`${blunder}1. e5 *`]), { ...request, men: 4, rule50: false });
    return {
      plan: planned(await tb.planPgn(blunder, { men: 5, rule50: true })),
      games: games.map((game) => ({ ...game, pgn: words(game.pgn) })),
      pgn: words(pgn),
      starts: await tb.startPositions(bytes),
      cooked: await tb.checkStudy(bytes.buffer, { ...request, game: 2, aim: 'win', rule50: true }),
      refuted: await tb.checkStudy(study, { aim: 'win' }),
    };
  }

  async function storedTables() {
    await tb.pin('KRvK', { metrics: ['dtz'] });
    const pins = [await pinned()];
    await tb.unpin(['KRvK'], { metrics: ['dtz'] });
    pins.push(await pinned());
    const [queen, everything]: Blob[] = [await tb.export('KQvK'), await tb.export()];
    await tb.remove('KQvK', { metrics: ['dtm'] });
    const left = names((await tb.list()).filter(({ ending }) => ending === 'KQvK'));
    await tb.remove('3');
    const imported = await tb.import(queen as Blob, { signal: request.signal });
    const { kind, usedBytes, budgetBytes, quotaBytes, persistent, notice } = await tb.storage();
    return {
      pins,
      left,
      imported: imported.sort(),
      exportsMore: (everything as Blob).size > (queen as Blob).size,
      storage: { usedBytes, budgetBytes, notice, persistent: typeof persistent },
      isKnownStore: kind === 'folder' ? quotaBytes === null : kind === 'indexeddb' && quotaBytes !== null,
    };
  }

  async function failures() {
    const made = new TablebaseError('quota', 'Full.', { table: 'KQvK.wdl', cause: 1 });
    return {
      made: [made.name, made.code, made.message, made.table, made.cause],
      fen: await failure(tb.probe('8/8/8 w')),
      position: await failure(tb.probe('8/8/8/8/8/8/8/K7 w')),
      material: await failure(tb.stats('KXvK')),
      pgn: await failure(tb.annotate('')),
      men: await failure(tb.probe(sixMen)),
      archive: await failure(tb.import(new Uint8Array(100))),
      option: await failure(tb.heatmap(mateInTwo, 'z9')),
    };
  }

  async function otherSources() {
    const added = await tb.addSyzygy(syzygy);
    const six = await tb.wdl(sixMen);
    await tb.close();
    const closed = await failure(tb.wdl(mateInTwo));
    const again = await openTablebase({ ...options, threads: 1, mirror, syzygy });
    const answers = [await again.wdl(sixMen), await again.wdl(tooSlow, { missing: 'fetch' })];
    again.setMirror(`${mirror}absent/`);
    const unreachable = await failure(again.ensure('KPvK.wdl', { missing: 'fetch' }));
    await again.close();
    return { added, six, closed, answers, unreachable };
  }

  return {
    gettingTables: await gettingTables(),
    positions: await positions(),
    wholeTables: await wholeTables(),
    games: await games(),
    storedTables: await storedTables(),
    failures: await failures(),
    otherSources: await otherSources(),
  };
}

// What each recorded release has stored besides whole tables: pins by name, and pages of a mirror.
import type { Missing, Tablebase } from 'endgame-tablebase';
import type { Client } from './clients.ts';

/** Both positions are of tables that the store does not have whole. */
async function readPages(tb: Tablebase, missing: Missing) {
  const { category, dtz, dtm, moves } = await tb.probe('8/8/8/3Kp3/4Pk2/8/8/8 w - - 0 1', { missing });
  const sixMen = await tb.wdl('k7/8/1K6/3p4/3P4/7r/8/2R5 w - - 0 1', { missing });
  return { category, dtz, dtm, moves: moves.map(({ san, dtm }) => `${san} ${dtm}`), sixMen };
}

/** KQvK is pinned by name, and also for the sake of KPvK. KRvK is pinned only for the sake of KPvK. */
export async function fillWithPinsAndPages(client: Client): Promise<void> {
  await client.run(async (tb) => {
    await tb.ensure('KQvK', { missing: 'fetch' });
    await tb.ensure('KPvK', { missing: 'build' });
    await tb.pin('KQvK');
    await tb.pin('KPvK');
  });
  await client.run(readPages, 'pages' as const);
}

/** The tables, the pages and what those answer with no mirror. */
export async function contentsOf(client: Client) {
  const stored = await client.run(async (tb) => ({
    tables: (await tb.list()).map(({ lastUsed: _, ...table }) => table),
    partial: (await tb.storage()).partial,
  }));
  return { ...stored, answers: await client.run(readPages, 'fail' as const) };
}

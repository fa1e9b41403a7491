// Everything on the Explore page is in its address, so a link, a reload and Back all give the same screen.
import { computed } from '@preact/signals';
import type { DistanceMetric } from 'endgame-tablebase';
import type { Explained } from 'endgame-tablebase/element';
import { fenForLink, fenFromLink, go, link, route } from '../app/route';
import * as stored from '../app/settings';
import { oneOf } from '../app/stored';

/** The position of a first visit. It has three men, so it is solved at once, and only one move wins. */
export const FIRST_POSITION = '8/8/4k3/8/3K4/8/4P3/8 w - - 0 1';

/** What the board holds. */
export interface Analysis {
  /** The position shown. */
  fen: string;
  /** The position from which the moves start. */
  from?: string | undefined;
  /** Moves in UCI that lead from there through `fen`. */
  line?: string[] | undefined;
  /** The whole tree, if it is more than `line`. */
  pgn?: string | undefined;
  /** Assumptions as JSON. */
  assume?: string | undefined;
}

export interface Settings {
  metric: DistanceMetric;
  rule50: boolean;
  /** The square of the man that the heat map tries, if the map is on. */
  heat: string | undefined;
  /** What the board draws, if the Why view is on. */
  why: Explained | undefined;
  /** Whether Black is at the bottom. */
  flipped: boolean;
}

export const analysis = computed((): Analysis => {
  const field = (name: string) => route.value.query.get(name) || undefined;
  const from = field('from');
  return {
    fen: fenFromLink(field('fen') ?? '') || FIRST_POSITION,
    from: from && fenFromLink(from),
    line: field('line')?.split('_'),
    pgn: field('pgn'),
    assume: field('assume'),
  };
});

/** Where the address names no setting, the visitor's own applies. */
export const settings = computed((): Settings => {
  const { query } = route.value;
  return {
    metric: oneOf<DistanceMetric>('dtm', 'dtz', 'dtc')(query.get('metric')) ?? stored.metric.value,
    rule50: query.has('rule50') ? !/^(false|off|no|0)$/i.test(query.get('rule50') ?? '') : stored.rule50.value,
    heat: query.get('heat') ?? undefined,
    flipped: query.has('flipped'),
    why: oneOf<Explained>('key-squares', 'corresponding', 'white-zone', 'black-zone')(query.get('why')),
  };
});

interface LinkOptions extends Partial<Settings> {
  edit?: boolean;
  /** Names even the usual settings, since whoever opens the link may have others. */
  isShared?: boolean;
}

/** The link to an analysis, with the present settings unless `options` has others. */
export function linkTo({ fen, from, line, pgn, assume }: Analysis, options: LinkOptions = {}): string {
  const { metric, rule50, heat, why, flipped, edit, isShared } = { ...settings.value, ...options };
  const namesMetric = isShared || metric !== 'dtm' || stored.metric.value !== 'dtm';
  const namesRule = isShared || !rule50 || !stored.rule50.value;
  return link('explore', {
    fen: fenForLink(fen),
    edit: edit ? '1' : undefined,
    metric: namesMetric ? metric : undefined,
    rule50: namesRule ? `${rule50}` : undefined,
    heat,
    why,
    flipped: flipped ? '1' : undefined,
    assume,
    from: from && fenForLink(from),
    line: line?.join('_') || undefined,
    pgn,
  });
}

/** A distance or a rule that the visitor chooses is also kept for later visits. One that a link brings is not. */
export function changeSettings(change: Partial<Settings>): void {
  const next = { ...settings.value, ...change };
  if (change.metric) stored.metric.value = change.metric;
  if (change.rule50 !== undefined) stored.rule50.value = change.rule50;
  go(linkTo(analysis.value, { ...next, edit: route.value.query.has('edit') }), 'replace');
}

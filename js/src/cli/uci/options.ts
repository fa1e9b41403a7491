// The options that a GUI can set. They start from those of the command line.
import { availableParallelism } from 'node:os';
import { MIB } from '../../util/bytes.js';
import { folders, oneOf, webAddress, wholeNumber } from '../options.js';
import { MISSING, type Settings } from '../session.js';
import type { TableSettings } from './tables.js';

export interface EngineSettings extends Settings {
  engine?: string;
  /** In MiB. */
  budget: number;
}

interface UciOption<T> {
  name: string;
  /** What follows `type` in its declaration. */
  type: string;
  value: T;
  read(text: string): T;
}

function spin(name: string, value: number, least: number, most: number): UciOption<number> {
  return { name, type: `spin default ${value} min ${least} max ${most}`, value, read: wholeNumber(least, most) };
}

function text(
  name: string,
  value: string | undefined,
  check = (given: string) => given,
): UciOption<string | undefined> {
  const read = (given: string) => (given === '' || given === '<empty>' ? undefined : check(given));
  return { name, type: `string default ${value ?? '<empty>'}`, value, read };
}

function flag(name: string, value = false): UciOption<boolean> {
  return {
    name,
    type: `check default ${value}`,
    value,
    read: (given) => oneOf(['true', 'false'])(given) === 'true',
  };
}

function choice<Word extends string>(name: string, value: Word, words: readonly Word[]): UciOption<Word> {
  return { name, type: `combo default ${value} var ${words.join(' var ')}`, value, read: oneOf(words) };
}

export class EngineOptions {
  readonly all;

  constructor(private readonly settings: EngineSettings) {
    this.all = {
      multiPv: spin('MultiPV', 1, 1, 256),
      overhead: spin('Move Overhead', 30, 0, 10_000),
      ponder: flag('Ponder'),
      chess960: flag('UCI_Chess960'),
      showsWdl: flag('UCI_ShowWDL'),
      rule50: flag('Syzygy50MoveRule', true),
      threads: spin('Threads', Math.min(settings.threads ?? availableParallelism(), 256), 1, 256),
      hash: spin('Hash', 512, 1, 33_554_432),
      dir: text('TablePath', settings.dir),
      syzygy: text('SyzygyPath', undefined),
      mirror: text('Mirror', settings.mirror, webAddress),
      missing: choice('Missing', settings.missing ?? 'auto', MISSING),
      engine: text('Engine', settings.engine),
    };
  }

  /** Ours, and then those of the other engine that have other names. They come by their names in lower case. */
  declarations(others: ReadonlyMap<string, string> = new Map()): string[] {
    const own = Object.values(this.all);
    const rest = [...others].filter(([other]) => own.every(({ name }) => name.toLowerCase() !== other));
    return [...own.map(({ name, type }) => `option name ${name} type ${type}`), ...rest.map(([, line]) => line)];
  }

  /** Gives `false` if there is no such option, and throws for a bad value. */
  set(name: string, value: string): boolean {
    const all: UciOption<unknown>[] = Object.values(this.all);
    const option = all.find((option) => option.name.toLowerCase() === name.toLowerCase());
    if (option) option.value = option.read(value);
    return option !== undefined;
  }

  /** The tables are opened afresh when any of these changes. */
  forTables(): TableSettings {
    const { dir, threads, mirror, missing, hash, syzygy } = this.all;
    const paths = [...(this.settings.syzygy ?? []), ...(syzygy.value ? folders(syzygy.value) : [])];
    return {
      dir: dir.value,
      // More threads than cores gain nothing, and starting hundreds would take the time of a move.
      threads: Math.min(threads.value, availableParallelism()),
      mirror: mirror.value,
      missing: missing.value,
      syzygy: paths.length > 0 ? paths : undefined,
      memoryBytes: hash.value * MIB,
      budgetBytes: this.settings.budget * MIB,
    };
  }
}

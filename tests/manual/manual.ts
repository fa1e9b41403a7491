// Reads the examples and the tables of the pages that users follow.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/paths.ts';

/** These describe the project's insides, and promise nothing to a program. */
const FOR_CONTRIBUTORS = ['architecture.md', 'development.md', 'format.md', 'performance.md', 'solver.md'];

export const PAGES: Record<string, string> = Object.fromEntries([
  ['README.md', readFileSync(join(root, 'README.md'), 'utf8')],
  ...readdirSync(join(root, 'docs'))
    .filter((name) => name.endsWith('.md') && !FOR_CONTRIBUTORS.includes(name))
    .map((name) => [name, readFileSync(join(root, 'docs', name), 'utf8')]),
]);

export interface Example {
  /** The page and the line, such as `api.md:3`. */
  place: string;
  language: string;
  code: string;
}

const BLOCK = /^```(\w*)\n(.*?)^```$/gms;

export const EXAMPLES: Example[] = Object.entries(PAGES).flatMap(([page, text]) =>
  [...text.matchAll(BLOCK)].map(({ 1: language, 2: code, index }) => ({
    place: `${page}:${text.slice(0, index).split('\n').length}`,
    language,
    code,
  })),
);

/** It throws if there are none, so that a test of each cannot pass by finding nothing. */
export function examplesIn(language: string): Example[] {
  const found = EXAMPLES.filter((example) => example.language === language);
  if (found.length === 0) throw new Error(`The manual has no example in ${language}.`);
  return found;
}

/** Everything that a text has between backticks, outside its examples. */
export const quotedIn = (text: string): string[] =>
  [...text.replace(BLOCK, '').matchAll(/`([^`\n]+)`/g)].map(([, quoted]) => quoted);

export interface Table {
  page: string;
  /** The nearest heading above it. */
  section: string;
  header: string[];
  rows: string[][];
}

export const TABLES: Table[] = Object.entries(PAGES).flatMap(([page, text]) => {
  const prose = text.replace(BLOCK, '');
  return [...prose.matchAll(/(^\|.*\n)+/gm)].map(({ 0: table, index }) => {
    const cellsOf = (line: string) => line.split(/(?<!\\)\|/).map((cell) => cell.trim());
    const [header, , ...rows] = table
      .trimEnd()
      .split('\n')
      .map((line) => cellsOf(line).slice(1, -1));
    const section = [...prose.slice(0, index).matchAll(/^#+ (.*)/gm)].at(-1)?.[1] ?? '';
    return { page, section, header, rows };
  });
});

/** The names in a cell, without the arguments, values and remarks that follow them. */
export const namesIn = (cell: string): string[] =>
  quotedIn(cell.replace(/ \(.*?\)(?=,|$)/g, '')).flatMap((quoted) => /^[a-zA-Z][\w:-]*(?<!:)/.exec(quoted) ?? []);

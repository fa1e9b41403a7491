// The manual's JavaScript runs against the packed package, and every name that the manual shows is in its types.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../support/paths.ts';
import { EXAMPLES, examplesIn, namesIn, TABLES, type Table } from './manual.ts';
import { GAME, newReader } from './reader.ts';

/** What an example may use without declaring it. */
const GIVEN = {
  openTablebase: "import { openTablebase } from 'endgame-tablebase';",
  tb: "const tb = await (await import('endgame-tablebase')).openTablebase();",
  fen: "const fen = '1k6/8/1K6/8/8/8/2Q5/3r4 w - - 98 90';",
  pgn: `const pgn = ${JSON.stringify(GAME)};`,
  file: `const file = new Blob([${JSON.stringify(GAME)}]);`,
  show: 'const show = String;',
  bar: 'const bar = Number;',
};

function completed(code: string): string {
  const lacking = Object.entries(GIVEN).filter(([name]) => !new RegExp(`(const|import {) ${name}\\b`).test(code));
  return [...lacking.map(([, declaration]) => declaration), code].join('\n');
}

const isForNode = ({ code }: { code: string }) => !code.includes('endgame-tablebase/element');

test.each(examplesIn('js').filter(isForNode))('$place runs, and gives what its comments say', async ({ code }) => {
  const { project, env } = await newReader();
  // A comment after `console.log` says what it prints, and a quoted one after any other call what that returns.
  const checked = code
    .replace(/^console\.log\((.*)\); +\/\/ (.*)/gm, (_, values, line) => `equal(format(${values}), '${line}');`)
    .replace(/^(\w.*\)); +\/\/ ('[^']*').*/gm, 'equal($1, $2);');
  const imports = "import { equal } from 'node:assert/strict'; import { format } from 'node:util';";
  expect(await project.node(`${imports}\n${completed(checked)}\nconsole.log('the end');`, env)).toMatch(/the end\n$/);
});

const optionsOf = (method: string) => `OptionsOf<'${method}'>`;

/** The type whose keys each table lists, by its section and its first heading. */
const TYPES: Record<string, string> = {
  'Opening: Option of `openTablebase`': 'Library.OpenOptions',
  'Options of every call that may get tables: Option': 'Library.RequestOptions',
  'Positions: Method': 'Library.Tablebase',
  'Solving a position: Option': optionsOf('solve'),
  'Solving a position: Field': 'Library.Solution',
  'Why a position is won or drawn: Field': 'Library.Explanation',
  'Why a position is won or drawn: Option': optionsOf('explain'),
  'Assumptions: In `assume`': 'Library.Assumptions',
  "An engine's hint: Option": optionsOf('hint'),
  "An engine's hint: Field": 'Library.Hint',
  'Whole tables, games and studies: Method': 'Library.Tablebase',
  'Games as trees: Field of a move': 'Library.TreeMove',
  'Stored tables: Method': 'Library.Tablebase',
  'Errors: `code`': 'Record<Library.ErrorCode, 0>',
  'Errors: Code': 'Record<Library.ErrorCode, 0>',
  'FEN: Code': 'Record<Library.ErrorCode, 0>',
  'Getting a table: `missing`': 'Record<Library.Missing, 0>',
  'Verifying: Field': 'Library.VerifyReport',
  'Results: Category': 'Record<Library.Category, 0>',
  'Distances: Field': 'Library.Answer',
  'Moves: Field': 'Library.MoveAnswer',
  'What an answer means: `stopped`': 'Record<Library.Stopped, 0>',
  'Reading PGN: `code`': "Record<Library.PgnWarning['code'], 0>",
  'Annotating games: Option': optionsOf('annotate'),
  'Reviewing games: Option': optionsOf('review'),
  'Reviewing games: Field of a game': 'Library.Review',
  'Other moves that work: Kind': 'Record<Library.AlternativeKind, 0>',
  'Zugzwangs: Kind': 'Record<Library.ZugzwangKind, 0>',
  'Search and sample: Filter': optionsOf('search'),
  'Attributes: Attribute': 'Boards.BoardAttributes & { lang: 0 }',
  'Events and methods: Event': 'Boards.BoardEvents',
  'Events and methods: Member': 'Boards.EndgameBoard',
};

const titleOf = ({ section, header }: Table) => `${section}: ${header[0]}`;
const keysOf = (type: string, names: string[]) => `(${JSON.stringify(names)}) satisfies (keyof (${type}))[];`;

function namesShownBy(table: Table): string[] {
  const ownOptions = table.header.indexOf('Own options');
  return table.rows.flatMap((row) => {
    const [names, options] = [namesIn(row[0]), row[ownOptions] ?? ''];
    // Such a cell says whose options it takes, and which of them it does not.
    const own = options.startsWith('those of') ? [] : namesIn(options);
    return [
      keysOf(TYPES[titleOf(table)], names),
      ...(own.length > 0 ? names.map((name) => keysOf(optionsOf(name), own)) : []),
    ];
  });
}

test('each table of options, methods, fields or events has a type to be checked against', () => {
  const isOfLibrary = ({ page, header }: Table) =>
    !['cli.md', 'server.md', 'uci.md'].includes(page) &&
    /^(Option|Method|Field|Member|Attribute|Event|Filter)/.test(header[0]);
  expect(Object.keys(TYPES)).toEqual(expect.arrayContaining(TABLES.filter(isOfLibrary).map(titleOf)));
  expect(TABLES.map(titleOf)).toEqual(expect.arrayContaining(Object.keys(TYPES)));
});

test('the examples, and the names in the tables, compile against the types', async () => {
  const { project } = await newReader(/^$/);
  for (const [index, { code }] of examplesIn('js').entries()) project.write(`manual/${index}.ts`, completed(code));
  const names = TABLES.filter((table) => titleOf(table) in TYPES).flatMap(namesShownBy);
  expect(names.length).toBeGreaterThan(150);
  project.write(
    'manual/names.ts',
    `import type * as Library from 'endgame-tablebase';
    import type * as Boards from 'endgame-tablebase/element';
    type OptionsOf<Name extends keyof Library.Tablebase> =
      Library.Tablebase[Name] extends (...given: infer Given) => unknown
        ? Required<Given> extends [...unknown[], infer Last] ? Last : never
        : never;
    // @ts-expect-error: a name that the types lack does not pass.
    ${keysOf(optionsOf('probe'), ['seconds'])}
    ${names.join('\n')}`,
  );
  // The examples are JavaScript, and so do not test for null.
  const compilerOptions = { noEmit: true, skipLibCheck: true, module: 'nodenext', target: 'es2022', types: [] };
  project.write('tsconfig.json', JSON.stringify({ compilerOptions, include: ['manual'] }));
  expect(await project.run(process.execPath, [join(root, 'node_modules/typescript/bin/tsc')])).toBe('');
});

test('every example is in a language that some test runs', () => {
  // tests/element runs the headers, tests/package the JSX, and tests/cli the changes to lichess-bot. Text is no program.
  const elsewhere = ['http', 'tsx', 'diff', 'text', 'pgn'];
  const here = ['js', 'html', 'css', 'sh', 'console', 'python', 'json', 'rust', 'toml'];
  expect(EXAMPLES.filter(({ language }) => ![...here, ...elsewhere].includes(language))).toEqual([]);
});

// Runs the programs of programs/ against a build. The release's results are the fixtures that today's must contain.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import ts from 'typescript';
import { libraryIn } from './clients.ts';
import { useBoard } from './programs/board.ts';
import { useCommandLine } from './programs/command-line.ts';
import { useLibrary } from './programs/library.ts';
import { SYZYGY } from './programs/syzygy.ts';

/** Sentences for people, clock readings and estimates may change. Only their types are compared. */
const SENTENCES = ['message', 'summary'];
const READINGS = ['seconds', 'lastUsed', 'memory'];

function comparable(result: unknown): object {
  const text = JSON.stringify(result, function (key, value) {
    const isReading = READINGS.includes(key) || (key === 'bytes' && ('action' in this || 'missing' in this));
    if (SENTENCES.includes(key) || (isReading && typeof value === 'number')) return typeof value;
    // A study of three men has dozens of them at each move.
    return key === 'alternatives' ? value.slice(0, 2) : value;
  });
  return JSON.parse(text);
}

const asSet = (items: string[]) => Object.fromEntries(items.toSorted().map((item) => [item, true]));

export async function libraryInNode(dist: string, folder: string, mirror: string): Promise<object> {
  const syzygy = join(folder, SYZYGY.name);
  writeFileSync(syzygy, Buffer.from(SYZYGY.bytes));
  const options = { dir: join(folder, 'tables') };
  return comparable(await useLibrary(await libraryIn(dist), { options, mirror, syzygy }));
}

/** `dist` is the path at which the page's origin serves the build. */
export async function libraryInPage(page: Page, dist: string, mirror: string): Promise<object> {
  const modules = Object.fromEntries(['plain', 'full', 'threaded'].map((name) => [name, `${dist}${name}.wasm`]));
  const setting = JSON.stringify({ options: { urls: { worker: `${dist}worker.js`, ...modules } }, mirror });
  const syzygy = `[new File([new Uint8Array([${SYZYGY.bytes}])], '${SYZYGY.name}')]`;
  const script = `import('${dist}index.js').then((all) => (${useLibrary})(all, { ...${setting}, syzygy: ${syzygy} }))`;
  return comparable(await page.evaluate(script));
}

export async function boardInPage(page: Page, dist: string, mirror: string): Promise<object> {
  await page.exposeFunction('clickSquare', async (square: string) => {
    const box = await page.locator('cg-board').boundingBox();
    if (!box) throw new Error('No board is shown');
    const [file, rank] = ['abcdefgh'.indexOf(square.charAt(0)), Number(square[1])];
    await page.mouse.click(box.x + (box.width * (file + 0.5)) / 8, box.y + (box.height * (8.5 - rank)) / 8);
  });
  const script = `import('${dist}element.js').then((all) => (${useBoard})(all, { click: clickSquare }, '${mirror}'))`;
  return comparable(await page.evaluate(script));
}

export async function commandLine(dist: string, folder: string, mirror: string): Promise<object> {
  return comparable(await useCommandLine(dist, folder, mirror));
}

/** The package's entry points, and those files of `dist/` whose names are not hashes of their contents. */
export function packageFiles(dist: string): object {
  const { name, bin, types, exports } = JSON.parse(readFileSync(join(dist, '..', 'package.json'), 'utf8'));
  const files = readdirSync(dist).filter((file) => !/^\.|-[\w-]{8}\.(js|d\.ts)$/.test(file));
  return { name, bin, types, exports, files: asSet(files) };
}

/** Every name that the declarations export, with its members or, for a union of strings, its values. */
export function exportedNames(dist: string): Record<string, string[]> {
  const entries = ['index.d.ts', 'element.d.ts'];
  const program = ts.createProgram(
    entries.map((entry) => join(dist, entry)),
    { strict: true, types: [], target: ts.ScriptTarget.ES2022, moduleResolution: ts.ModuleResolutionKind.Bundler },
  );
  const checker = program.getTypeChecker();
  const isOurs = (member: ts.Symbol) =>
    member.declarations?.every((declared) => !program.isSourceFileDefaultLibrary(declared.getSourceFile())) ?? true;
  const membersOf = (type: ts.Type): string[] => {
    if (type.isUnion()) return type.types.flatMap(membersOf);
    if (type.isStringLiteral()) return [type.value];
    return type.getProperties().flatMap((member) => (isOurs(member) ? [member.name] : []));
  };
  const names: Record<string, string[]> = {};
  for (const entry of entries) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(join(dist, entry)) as ts.SourceFile) as ts.Symbol;
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      names[`${entry} ${exported.name}`] = membersOf(checker.getDeclaredTypeOfSymbol(symbol)).sort();
    }
  }
  return names;
}

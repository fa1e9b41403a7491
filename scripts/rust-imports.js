// Finds which files of a crate use which others. It reads paths and not types, so a method call is no import.

const COMMENTS_AND_LITERALS = /\/\/.*|\/\*[\s\S]*?\*\/|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'/g;

/** rustfmt puts the closing brace of a top-level module in the first column. */
const TEST_MODULE = /^#\[cfg\(test\)\]\s*(?:pub\S* )?mod \w+ \{[\s\S]*?^\}/gm;

const USE = /\b(pub(?:\([^)]*\))? )?use ([^;]+);/g;
const PATH = /(?<![\w:])\w+(?:::\w+)+/g;

/** `a::{b, c::{self, d as e}}` brings in `a::b` as `b`, `a::c` as `c` and `a::c::d` as `e`. */
function namesOfUse(tree) {
  let flat = tree;
  while (flat.includes('{')) {
    flat = flat.replace(/([\w:]*)\{([^{}]*)\}/, (_, prefix, items) => items.replace(/[^,\s][^,]*/g, `${prefix}$&`));
  }
  return (flat.match(/[^,\s][^,]*/g) ?? []).map((item) => {
    const [written, alias] = item.trim().split(' as ');
    const path = written.replace(/::self$/, '').split('::');
    return { path, name: alias ?? path.at(-1) };
  });
}

function readModule(file, source) {
  const text = source.replace(COMMENTS_AND_LITERALS, '').replace(TEST_MODULE, '');
  const uses = [...text.matchAll(USE)].flatMap(([, visibility, tree]) =>
    namesOfUse(tree).map((used) => ({ ...used, isExport: visibility !== undefined })),
  );
  const path = file
    .replace(/(^lib|\/mod)?\.rs$/, '')
    .split('/')
    .filter(Boolean);
  return { file, path, uses, body: text.replace(USE, '') };
}

/**
 * A name leads to the file that defines it, through any re-exports. So a re-export of a name that the module does not
 * use is no import. A module's parts may use what it defines, since they are the inside of that module.
 * @param {Map<string, string>} sources The text of each file, by its path under `src/`.
 * @returns {Map<string, string[]>} The files that each file imports.
 */
export function rustImports(sources) {
  const all = [...sources].map(([file, source]) => readModule(file, source));
  const moduleAt = (path) => all.find((module) => module.path.join() === path.join());
  const isInside = (inner, outer) => outer.path.every((name, depth) => inner.path[depth] === name);

  /** The module that defines what a path names. For a name of another crate, it is the last module on the way. */
  function resolve(module, [first, ...rest], seen = []) {
    if (first === undefined) return module;
    const special = { crate: [], self: module.path, super: module.path.slice(0, -1) };
    const next = moduleAt(Object.hasOwn(special, first) ? special[first] : [...module.path, first]);
    if (next) return resolve(next, rest, seen);
    const used = module.uses.find((used) => used.name === first && !seen.includes(used));
    return used ? resolve(module, [...used.path, ...rest], [...seen, used]) : module;
  }

  function importsOf(module) {
    const isMentioned = (name) => new RegExp(`(?<!mod )\\b${name}\\b`).test(module.body);
    const isOnlyPassedOn = ({ name, isExport }) => isExport && name !== '*' && !isMentioned(name);
    const paths = [
      ...module.uses.filter((used) => !isOnlyPassedOn(used)).map(({ path }) => path),
      ...(module.body.match(PATH) ?? []).map((path) => path.split('::')),
    ];
    const targets = paths.map((path) => resolve(module, path)).filter((target) => !isInside(module, target));
    return [...new Set(targets.map(({ file }) => file))];
  }

  return new Map(all.map((module) => [module.file, importsOf(module)]));
}

// A reader of the manual, who has installed the package and has the files that the examples speak of.
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Project, withoutRust } from '../package/project.ts';
import { root } from '../support/paths.ts';
import { linkTables } from '../support/tables.ts';

export const GAME = `[White "Anna Berg"]
[Black "Réti"]
[Result "1/2-1/2"]
[FEN "8/8/4k3/8/3K4/8/4P3/8 w - - 0 1"]

1. e4 Kd6 1/2-1/2
`;

const STUDY = `[FEN "8/k1P5/2K5/8/8/8/8/8 w - - 0 1"]

1. c8=R Ka6 2. Ra8# 1-0
`;

/** The project goes when the test ends. Its `stockfish` is an engine that knows no chess. */
export async function newReader(tables = /^K[A-Zv]{3,4}\./) {
  const project = await Project.withPackedPackage();
  onTestFinished(() => project.remove());
  const files = {
    'games.pgn': GAME,
    'club.pgn': GAME,
    'saavedra.pgn': STUDY,
    'positions.epd': '8/k1P5/2K5/8/8/8/8/8 w - -',
  };
  for (const [name, text] of Object.entries(files)) project.write(name, text);
  const bin = join(project.path, 'node_modules', '.bin');
  symlinkSync(join(root, 'tests', 'engine', 'toy-engine.js'), join(bin, 'stockfish'));
  const cache = join(project.path, 'cache');
  await linkTables(join(cache, 'endgame-tablebase'), tables);
  return { project, env: { XDG_CACHE_HOME: cache, PATH: bin + delimiter + withoutRust.PATH } };
}

import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { scratchFolder } from '../support/paths.ts';

/** Black can only choose how to be mated: the answer needs KQvK built in every default metric. */
export const FEN = '2k5/7Q/8/3K4/8/8/8/8 w - - 0 1';
export const ANSWER = { category: 'win', dtm: 3, best: 'Kc6' };

/** A user's program that asks for `FEN`, given how it gets `openTablebase` and what it does with `result`. */
export function program(from: string, report: string, options = ''): string {
  return `import { openTablebase } from '${from}';
    const tb = await openTablebase(${options});
    const { category, dtm, moves } = await tb.probe('${FEN}');
    const result = { category, dtm, best: moves[0].san, threads: tb.threads };
    await tb.close();
    ${report}`;
}

/** The environment of a user's shell, without what `npm test` adds to it. */
const shell = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle|config_local)|NODE_ENV)/.test(name)),
);

export const withoutRust = {
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !existsSync(join(folder, 'cargo')) || existsSync(join(folder, 'node')))
    .join(delimiter),
};

/** An empty project outside the checkout. */
export class Project {
  private readonly folder = scratchFolder();
  readonly path = this.folder.path;
  readonly installed = join(this.path, 'node_modules', 'endgame-tablebase');

  constructor(private readonly env: NodeJS.ProcessEnv = {}) {
    this.write('package.json', '{ "private": true, "type": "module" }');
  }

  /** One with the output of `npm pack` installed, and no Rust to be found. It is a copy of what install.ts made. */
  static async withPackedPackage(): Promise<Project> {
    const project = new Project(withoutRust);
    await cp(process.env.TABLEBASE_PACKED_PROJECT as string, project.path, { recursive: true, verbatimSymlinks: true });
    return project;
  }

  install(source: string): Promise<string> {
    return this.run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', source]);
  }

  write(name: string, text: string): void {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), text);
  }

  /** Gives the standard output, and rejects unless the command succeeds. */
  async run(command: string, args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
    try {
      const options = { cwd: this.path, env: { ...shell, ...this.env, ...env } };
      return (await promisify(execFile)(command, args, options)).stdout;
    } catch (error) {
      const { message, stdout } = error as Error & { stdout?: string };
      throw new Error(`${message}\n${stdout}`);
    }
  }

  node(source: string, env?: NodeJS.ProcessEnv): Promise<string> {
    this.write('program.js', source);
    return this.run(process.execPath, ['program.js'], env);
  }

  /** What the installed package answers for `FEN`, in Node, from an empty folder. */
  async answer(): Promise<unknown> {
    const report = 'console.log(JSON.stringify(result));';
    return JSON.parse(await this.node(program('endgame-tablebase', report, "{ dir: 'tables', threads: 2 }")));
  }

  remove(): void {
    this.folder.remove();
  }
}

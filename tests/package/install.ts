// Vitest runs this once, ahead of the tests of this folder. It packs the package and installs it into a project.
import { root } from '../support/paths.ts';
import { Project, withoutRust } from './project.ts';

export default async function install(): Promise<() => void> {
  const project = new Project(withoutRust);
  const [{ filename }] = JSON.parse(await project.run('npm', ['pack', root, '--json', '--ignore-scripts']));
  await project.install(`./${filename}`);
  process.env.TABLEBASE_PACKED_PROJECT = project.path;
  return () => project.remove();
}

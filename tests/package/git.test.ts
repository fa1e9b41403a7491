import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { root, scratchFolder } from '../support/paths.ts';
import { ANSWER, Project } from './project.ts';

test('installed from a git URL, it builds a table and answers', { timeout: 900_000 }, async () => {
  const [project, repository] = [new Project(), scratchFolder()];
  onTestFinished(() => project.remove());
  onTestFinished(repository.remove);

  // A repository of the files as they are now, so that the test covers what is not yet committed.
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  const git = (...args: string[]) =>
    project.run('git', ['-C', root, `--git-dir=${repository.path}`, `--work-tree=${root}`, ...identity, ...args]);
  await project.run('git', ['init', '--bare', repository.path]);
  await git('add', '--all');
  await git('commit', '--no-verify', '--message=The working tree');

  await project.install(`git+${pathToFileURL(repository.path)}`);
  expect(await project.answer()).toEqual({ ...ANSWER, threads: 2 });
});

// Behind every npm script: installs what is missing, then runs the task.
import { checkNodeVersion, installPackages } from './packages.js';
import { StepFailed } from './shell.js';

try {
  checkNodeVersion();
  installPackages();
  // Only now can the packages that the tasks use be imported.
  const { tasks } = await import('./tasks.js');
  await tasks.parseAsync();
} catch (error) {
  // esbuild has shown its errors already, and lists them in `errors`.
  console.error(error instanceof StepFailed || error.errors ? error.message : error);
  process.exitCode = 1;
}

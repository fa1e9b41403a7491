import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These take longest, so they start first. Otherwise one of them would be left running alone at the end. */
const SLOWEST = ['site/course', 'site/building', 'package/git', 'site/train', 'manual/commands', 'package/frameworks'];

/** These use the package as `npm pack` makes it. */
const OF_THE_PACKAGE = ['tests/package/*.test.ts', 'tests/manual/*.test.ts'];

const WITH_MOCKED_MODULES = ['tests/library/file-faults.test.ts'];

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification) => SLOWEST.some((name) => moduleId.endsWith(`${name}.test.ts`));
    return (await super.sort(files)).sort((a, b) => Number(isSlow(b)) - Number(isSlow(a)));
  }
}

export default defineConfig({
  test: {
    // A file often waits for a browser or for another process, so there are more than cores.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    sequence: { sequencer: SlowestFirst },
    testTimeout: 240_000,
    hookTimeout: 900_000,
    expect: { poll: { timeout: 90_000, interval: 100 } },
    // Loading Playwright again for each file would take a second each time.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    projects: [
      {
        extends: true,
        test: {
          name: 'checkout',
          include: ['tests/**/*.test.ts'],
          exclude: [...OF_THE_PACKAGE, ...WITH_MOCKED_MODULES],
        },
      },
      { extends: true, test: { name: 'mocked', include: WITH_MOCKED_MODULES, isolate: true } },
      {
        extends: true,
        test: { name: 'package', include: OF_THE_PACKAGE, globalSetup: 'tests/package/install.ts' },
      },
    ],
  },
});

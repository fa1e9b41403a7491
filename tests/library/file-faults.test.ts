// Failures of the file system that cannot be brought about here, given by a stand-in for two of Node's functions.
import { existsSync } from 'node:fs';
import * as files from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { hashesIn, manifestIn } from './real.ts';
import { filesIn, folder, openToy } from './toy.ts';

vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof files>();
  return { ...real, rename: vi.fn(real.rename), open: vi.fn(real.open) };
});
const real = await vi.importActual<typeof files>('node:fs/promises');

afterEach(() => vi.resetAllMocks());

const failure = (code: string) => Promise.reject(Object.assign(new Error(code), { code }));

test('a file that is open elsewhere, which Windows will not rename over, is replaced once it is closed', async () => {
  const { manager, stored } = await openToy({ dir: folder() });
  await manager.obtain(['A.wdl']);
  const refusals = new Map<string, number>();
  vi.mocked(files.rename).mockImplementation((from, to) => {
    refusals.set(String(to), (refusals.get(String(to)) ?? 0) + 1);
    return (refusals.get(String(to)) ?? 0) <= 3 ? failure('EPERM') : real.rename(from, to);
  });
  await manager.obtain(['B.wdl']);
  expect(await stored()).toEqual(['A.wdl', 'B.wdl']);
  // The part and both lists.
  expect([...refusals.values()]).toEqual([4, 4, 4]);
});

test('a file that stays open elsewhere is a clear error that loses nothing', async () => {
  const dir = folder();
  const { manager, stored } = await openToy({ dir });
  await manager.obtain(['A.wdl']);
  const before = filesIn(dir).filter((file) => !file.startsWith('/locks/'));
  vi.mocked(files.rename).mockImplementation((from, to) =>
    String(to).endsWith('manifest.json') ? failure('EPERM') : real.rename(from, to),
  );
  await expect(manager.obtain(['B.wdl'])).rejects.toMatchObject({
    code: 'unsupported',
    message: expect.stringContaining('EPERM'),
  });
  expect(await stored()).toEqual(['A.wdl']);
  await manager.close();
  expect(filesIn(dir)).toEqual(before);
});

test('a table can be removed from a full disk', async () => {
  const dir = folder();
  const { manager, stored } = await openToy({ dir });
  await manager.obtain(['A.wdl']);
  const part = join(dir, 'parts', `${hashesIn(manifestIn(dir))[0]}.bin`);
  await manager.obtain(['B.wdl']);
  vi.mocked(files.open).mockImplementation((path, flags) =>
    flags === 'w' && existsSync(part) ? failure('ENOSPC') : real.open(path, flags),
  );
  await manager.store.remove(['A.wdl']);
  expect(await stored()).toEqual(['B.wdl']);
  expect(existsSync(part)).toBe(false);
});

import { expect, test } from 'vitest';
import { ignoredTestsIn } from '../../scripts/crate-tests.js';

test('an ignored Rust test is found with its reason', () => {
  const source = '#[test]\nfn plain() {}\n\n#[ignore = "needs the reference data"]\n#[test]\nfn compared() {}';
  expect(ignoredTestsIn(source)).toEqual([{ name: 'compared', reason: 'needs the reference data' }]);
});

test.each(['#[ignore]', '#[ignore = "slow"]'])('%s is refused, since nothing would run that test', (attribute) => {
  expect(() => ignoredTestsIn(`#[test]\n${attribute}\nfn forgotten() {}`)).toThrow(/Nothing runs .* forgotten/);
});

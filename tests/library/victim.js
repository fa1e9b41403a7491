// A process for the tests to kill or to starve: node victim.js <options as JSON> <missing> <ending>...
// It prints `open`, then each table once it is stored, each that it solves, and `done` or an error's code.
import { writeSync } from 'node:fs';
import { openTablebase } from 'endgame-tablebase';

const say = (line) => writeSync(1, `${line}\n`);
const [options, missing, ...endings] = process.argv.slice(2);
const tablebase = await openTablebase(JSON.parse(options));
tablebase.onChange((tables) => {
  for (const table of tables) say(`stored ${table}`);
});
tablebase.onQueue(() => {
  for (const job of tablebase.queue()) if (job.phase === 'solving') say(`solving ${job.tables[0]}`);
});
say('open');
say(
  await tablebase.ensure(endings, { missing }).then(
    () => 'done',
    (error) => error.code,
  ),
);
await tablebase.close();

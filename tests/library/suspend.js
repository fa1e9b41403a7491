// Loaded with --import, this makes a process suspend itself once, as a laptop's sleep might. SUSPEND says when, such
// as `before manifest.json` or `after .bin`: just before or after it renames a file to a name with that ending.
import { writeSync } from 'node:fs';
import files from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';

let [moment, ending] = process.env.SUSPEND.split(' ');

function suspendIf(now, path) {
  if (now !== moment || !path.endsWith(ending)) return;
  moment = 'never again';
  writeSync(2, 'suspended\n');
  process.kill(process.pid, 'SIGSTOP');
}

const { rename } = files;
files.rename = async (from, to) => {
  suspendIf('before', to);
  await rename(from, to);
  suspendIf('after', to);
};
syncBuiltinESMExports();

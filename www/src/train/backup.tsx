// Saves progress and lists to a file, and loads them again. Browsers may clear localStorage, as Safari does after a week.
import { isRecord } from '../app/stored';
import { Button, download, FileButton } from '../ui/controls';
import { plural } from '../ui/format';
import { Card, Problem } from '../ui/page';
import { useTask } from '../ui/task';
import { asLists, save, savedLists } from './lists';
import { asProgress, progress } from './progress';

const FORMAT = 'endgame-tablebase training';
const VERSION = 1;
const MAX_BYTES = 16 * 1024 * 1024;

function saveToFile() {
  const saved = { format: FORMAT, version: VERSION, progress: progress.value, lists: savedLists.value };
  download('training.json', JSON.stringify(saved));
}

/** It only adds. Where this browser has a record of an exercise too, that one stays. */
async function load(file: File): Promise<string> {
  const saved: unknown = file.size > MAX_BYTES ? null : await new Response(file).json().catch(() => null);
  if (!isRecord(saved) || saved.format !== FORMAT) throw new Error(`${file.name} is not a file of saved training.`);
  if (saved.version !== VERSION) throw new Error(`${file.name} was saved by a newer version. Reload this page first.`);
  const [records, lists] = [asProgress(saved.progress), asLists(saved.lists)];
  progress.value = { ...records, ...progress.value };
  for (const list of lists) save(list);
  return `Loaded ${plural(Object.keys(records).length, 'exercise')} and ${plural(lists.length, 'list')}.`;
}

export function Backup() {
  const task = useTask<string>();
  return (
    <Card title="Keep your progress" lead="It is stored in this browser only, and Safari clears it after a week away.">
      <div class="row">
        <Button onClick={saveToFile}>Save to a file</Button>
        <FileButton label="Load from a file" onFiles={([file]) => file && task.run(() => load(file))} />
        <span role="status">{task.value}</span>
      </div>
      <Problem>{task.error}</Problem>
    </Card>
  );
}

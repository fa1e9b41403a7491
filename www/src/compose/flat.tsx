import type { DistanceMetric } from 'endgame-tablebase';
import { useState } from 'preact/hooks';
import { DISTANCES } from '../app/settings';
import { tablebase } from '../app/tablebase';
import { download, Form, Select } from '../ui/controls';
import { EndingField } from '../ui/ending-field';
import { bytes } from '../ui/format';
import { TaskStatus, useTask } from '../ui/task';

export function FlatExport() {
  const [ending, setEnding] = useState('KRvKN');
  const [metric, setMetric] = useState<DistanceMetric>('dtm');
  const [turn, setTurn] = useState<'white' | 'black'>('white');
  const task = useTask<string>();

  function start() {
    task.run(async (watch) => {
      const file = await (await tablebase).exportFlat(ending, { metric, turn, ...watch });
      download(file.name, file);
      return `Saved ${file.name}, ${bytes(file.size)}.`;
    });
  }

  return (
    <>
      <Form class="card stack" onSubmit={start}>
        <div class="fields">
          <EndingField value={ending} onChange={setEnding} />
          <Select label="Distance" options={DISTANCES} value={metric} onChange={setMetric} />
          <Select label="Side to move" options={{ white: 'White', black: 'Black' }} value={turn} onChange={setTurn} />
          <button type="submit" class="button primary">
            Download .npy
          </button>
        </div>
        <p class="hint">
          The file is not compressed, so five men can take more than a browser will hold. The command{' '}
          <code>tablebase export</code> writes those straight to disk.
        </p>
      </Form>
      <TaskStatus task={task} doing="Writing the file" />
      {task.value && (
        <p class="notice" role="status">
          {task.value}
        </p>
      )}
    </>
  );
}

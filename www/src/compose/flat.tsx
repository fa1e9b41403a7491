import type { DistanceMetric } from 'endgame-tablebase';
import { DISTANCES } from '../app/settings';
import { tablebase } from '../app/tablebase';
import { useAddressForm } from '../ui/address-form';
import { download, Form, Select } from '../ui/controls';
import { EndingField, oneEnding } from '../ui/ending-field';
import { bytes } from '../ui/format';
import { askForEnding } from '../ui/large-tables';
import { TaskStatus, useTask } from '../ui/task';

const TURNS = { white: 'White', black: 'Black' };

const INITIAL = { ending: 'KRvKN', metric: 'dtm' as DistanceMetric, turn: 'white' as keyof typeof TURNS };

export function FlatExport() {
  const { fields, bind, submit } = useAddressForm('compose/export', INITIAL, { metric: DISTANCES, turn: TURNS });
  const task = useTask<string>();

  function start() {
    const { metric, turn } = fields;
    submit();
    task.run(async (watch) => {
      const ending = await oneEnding(fields.ending);
      const agreed = await askForEnding(ending, { metric }, watch.signal);
      const file = await (await tablebase).exportFlat(ending, { metric, turn, ...agreed, ...watch });
      download(file.name, file);
      return `Saved ${file.name}, ${bytes(file.size)}.`;
    });
  }

  return (
    <>
      <Form class="card stack" onSubmit={start}>
        <div class="fields">
          <EndingField {...bind('ending')} />
          <Select label="Distance" options={DISTANCES} {...bind('metric')} />
          <Select label="Side to move" options={TURNS} {...bind('turn')} />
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

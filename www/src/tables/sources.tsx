import { signal } from '@preact/signals';
import { useState } from 'preact/hooks';
import { ownMirror } from '../app/settings';
import { siteMirror, tablebase } from '../app/tablebase';
import { FileButton, Form, TextField } from '../ui/controls';
import { plural } from '../ui/format';
import { Card, Problem } from '../ui/page';
import { useQuery } from '../ui/task';
import { request } from './requests';

/** As people type one: perhaps with no scheme. `undefined` if it is no web address. */
function mirrorAddress(typed: string): string | undefined {
  try {
    const url = new URL(/^[a-z][a-z+.-]*:(?!\d)/i.test(typed) ? typed : `https://${typed}`);
    return /^https?:$/.test(url.protocol) && !/\s/.test(typed) ? url.href : undefined;
  } catch {
    return undefined;
  }
}

export function Mirror() {
  const [typed, setTyped] = useState(ownMirror.value);
  const [refused, setRefused] = useState(false);

  function save() {
    const address = typed.trim() && mirrorAddress(typed.trim());
    setRefused(address === undefined);
    if (address === undefined) return;
    ownMirror.value = address;
    setTyped(address);
  }

  const own = ownMirror.value;
  const check = useQuery(async ({ signal }) => own && (await tablebase).mirrorTables({ signal }), [own]);
  const found = check.value ? `Using ${own}, which has ${plural(check.value.length, 'table')}.` : `Trying ${own}…`;
  const without = siteMirror ? 'Using this site’s own mirror.' : 'No mirror is set, so every table is built here.';
  return (
    <Card title="Mirror" lead="A web folder of ready-made tables, for devices too small to build them.">
      <Form onSubmit={save}>
        <TextField label="Address" placeholder="https://example.org/tables/" value={typed} onChange={setTyped} />
        <Problem>{refused && 'A mirror is a web address that starts with https:// or http://.'}</Problem>
        <Problem>{own && check.error && `No mirror can be read at that address. ${check.error}`}</Problem>
        <p class="hint" role="status">
          {own ? !check.error && found : without}
        </p>
        <button type="submit" class="button">
          Set the mirror
        </button>
      </Form>
    </Card>
  );
}

const syzygyFiles = signal<ReadonlySet<string>>(new Set());

function addSyzygy(files: File[]) {
  request('Add Syzygy files', async () => {
    const skipped: string[] = [];
    const added = await (await tablebase).addSyzygy(files, { onWarning: ({ message }) => skipped.push(message) });
    if (added.length === 0) throw new Error(skipped.join(' ') || 'None of those is a .rtbw or .rtbz file.');
    syzygyFiles.value = new Set([...syzygyFiles.value, ...added]);
    return [`Added ${plural(added.length, 'Syzygy file')}.`, ...skipped].join(' ');
  });
}

export function Syzygy() {
  const { size } = syzygyFiles.value;
  return (
    <Card
      title="Syzygy files"
      lead="Your own .rtbw and .rtbz files answer six and seven men. They are read in place, until this page is closed."
    >
      {size > 0 && <p>{plural(size, 'file')} in use.</p>}
      <div class="row">
        <FileButton label="Add Syzygy files" multiple onFiles={addSyzygy} />
        <FileButton label="Add a folder" folder onFiles={addSyzygy} />
      </div>
    </Card>
  );
}

import type { PgnWarning, StudyReport } from 'endgame-tablebase';
import { keep, kept, useKept } from '../app/kept';
import { type Query, route } from '../app/route';
import { tablebase } from '../app/tablebase';
import { useAddressForm } from '../ui/address-form';
import { Check, Select, TextField } from '../ui/controls';
import { EncodingField, PgnWarnings } from '../ui/pgn-encoding';
import { asPgnSource, PgnInput, type PgnSource } from '../ui/pgn-input';
import { TaskStatus, useCachedQuery, type Watch } from '../ui/task';
import { Report } from './study-report';

const EXAMPLE = `[Event "Barbier and Saavedra, 1895"]
[Result "1-0"]
[FEN "8/8/1KP5/3r4/8/8/8/k7 w - - 0 1"]

1. c7 Rd6+ 2. Kb5 Rd5+ 3. Kb4 Rd4+ 4. Kb3 Rd3+ 5. Kc2 Rd4 6. c8=R Ra4 7. Kb3 1-0
`;

const AIMS = { result: 'From the PGN', win: 'To win', draw: 'To draw', mate: 'Mate in so many moves' };

const SIDES = { position: 'Automatic', white: 'White', black: 'Black' };

const INITIAL = {
  aim: 'result' as keyof typeof AIMS,
  side: 'position' as keyof typeof SIDES,
  encoding: '',
  game: '1',
  moves: '2',
  seconds: '30',
  rule50: false,
};

/** A text of up to this length goes into the address. A longer one, or a file, is kept by the tab under a name. */
const LONGEST_IN_ADDRESS = 8000;

function queryFor(source: PgnSource): Query {
  if (typeof source === 'string' && source.length <= LONGEST_IN_ADDRESS) return { pgn: source };
  const name = Date.now().toString(36);
  keep(`study/${name}`, source);
  return { source: name };
}

async function check(source: PgnSource, form: typeof INITIAL, watch: Watch) {
  const { aim, side, encoding, game, moves, seconds, rule50 } = form;
  const warnings: PgnWarning[] = [];
  const reading = { encoding: encoding || undefined, game: game ? Number(game) : 1 };
  const report = await (await tablebase).checkStudy(source, {
    rule50,
    aim: aim === 'win' || aim === 'draw' ? aim : undefined,
    mateIn: aim === 'mate' ? Number(moves) : undefined,
    seconds: seconds ? Number(seconds) : undefined,
    side: side === 'position' ? undefined : side,
    onWarning: (warning) => warnings.push(warning),
    ...reading,
    ...watch,
  });
  return { report, warnings };
}

const checked = new Map<string, { report: StudyReport; warnings: PgnWarning[] } | null>();

export function StudyCheck() {
  const { query, entry } = route.value;
  const form = useAddressForm('compose/study', INITIAL, { aim: AIMS, side: SIDES });
  const { submitted, bind } = form;
  const source = query.get('pgn') ?? kept(`study/${query.get('source')}`, asPgnSource);
  // A study that has never been checked has no address of its own, and waits in the empty form.
  const [draft, setDraft] = useKept(source === undefined ? 'study' : `${entry}/study`, asPgnSource);
  const key = JSON.stringify([query.get('pgn'), query.get('source'), submitted]);
  const task = useCachedQuery(checked, key, async (watch) =>
    source === undefined ? null : check(source, submitted, watch),
  );

  function submit(given: PgnSource) {
    setDraft(undefined);
    // An encoding is chosen for one file, and says nothing about the next.
    if (!form.submit({ ...queryFor(given), ...(given !== source && { encoding: undefined }) })) task.retry();
  }

  return (
    <>
      <PgnInput
        label="A study as PGN, with its solution as the main line"
        placeholder={'[FEN "…"]\n[Result "1-0"]\n\n1. c7 Rd6+ …'}
        action="Check the study"
        example={EXAMPLE}
        value={draft ?? source ?? ''}
        onChange={setDraft}
        onSubmit={submit}
      >
        <div class="fields">
          <Select label="Aim" options={AIMS} {...bind('aim')} />
          {form.fields.aim === 'mate' && <TextField label="Moves to mate" type="number" min={1} {...bind('moves')} />}
          <Select label="Solver" options={SIDES} {...bind('side')} />
          {(draft ?? source) instanceof File && (
            <EncodingField value={form.fields.encoding} onChange={(encoding = '') => form.change({ encoding })} />
          )}
          <TextField label="Number in the file" type="number" min={1} {...bind('game')} />
          <TextField label="Seconds at most" type="number" {...bind('seconds')} />
          <Check label="50-move rule" {...bind('rule50')} />
        </div>
      </PgnInput>
      {source !== undefined && <TaskStatus task={task} doing="Checking the study" />}
      {source === undefined && query.has('source') && (
        <p class="notice">This study came from a file or a long text, which a link cannot hold. Choose it again.</p>
      )}
      {task.value && (
        <>
          {(form.isEdited || (draft ?? source) !== source) && (
            <p class="notice">The form has changed since this report was made.</p>
          )}
          <PgnWarnings warnings={task.value.warnings} />
          <Report report={task.value.report} rule50={submitted.rule50} />
        </>
      )}
    </>
  );
}

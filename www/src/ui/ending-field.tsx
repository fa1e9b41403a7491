import { useId } from 'preact/hooks';
import { tablebase } from '../app/tablebase';
import { endingInWords } from '../endings/names';
import { Field } from './controls';
import { useQuery } from './task';

/** Suggests the plain endings, and takes any name: those with castling rights or facing pawns too. */
export function EndingField({ value, onChange }: { value: string; onChange: (ending: string) => void }) {
  const list = useId();
  const all = useQuery(async () => (await tablebase).endings('5'), []);
  return (
    <>
      <Field label="Ending">
        {(id) => (
          <input
            id={id}
            list={list}
            value={value}
            placeholder="KRPvKR"
            required
            spellcheck={false}
            autocomplete="off"
            onInput={(event) => onChange(event.currentTarget.value)}
          />
        )}
      </Field>
      <datalist id={list}>
        {all.value?.map((ending) => (
          <option key={ending} value={ending}>
            {endingInWords(ending)}
          </option>
        ))}
      </datalist>
    </>
  );
}

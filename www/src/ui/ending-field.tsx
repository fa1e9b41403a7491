import { useId } from 'preact/hooks';
import { tablebase } from '../app/tablebase';
import { endingInWords } from '../endings/names';
import { endingNamed } from '../endings/search';
import { Field } from './controls';
import { useCachedQuery } from './task';

const sets = new Map<string, string[]>();

/** The 145 endings of up to five men. */
export const useAllEndings = () => useCachedQuery(sets, '5', async () => (await tablebase).endings('5'));

/** The library's name for what was typed into an `EndingField`. */
export async function oneEnding(typed: string): Promise<string> {
  const name = endingNamed(typed);
  const [ending = name, ...others] = await (await tablebase).endings(name);
  if (others.length > 0) throw new Error(`“${name}” is a set of endings. Name one ending, such as KRvKN.`);
  return ending;
}

/** Suggests the plain endings, and takes any name: those with castling rights or facing pawns too. */
export function EndingField({ value, onChange }: { value: string; onChange: (ending: string) => void }) {
  const list = useId();
  const all = useAllEndings();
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
            autocapitalize="off"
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

import { useKept } from '../app/kept';
import { go, link, type Query, route } from '../app/route';
import { asText } from '../app/stored';

type Fields = Record<string, string | boolean>;

/** For each field that is a choice, an object whose keys are its values. */
type Choices<F> = { [Name in keyof F]?: object };

function fieldsOf<F extends Fields>(query: URLSearchParams, defaults: F, choices: Choices<F>): F {
  const entries = Object.entries(defaults).map(([name, usual]) => {
    const text = query.get(name);
    const allowed = choices[name];
    if (text === null || (allowed && !Object.hasOwn(allowed, text))) return [name, usual];
    return [name, typeof usual === 'boolean' ? text !== '0' : text];
  });
  return Object.fromEntries(entries);
}

/** Leaves out what has its default value, so that links stay short. */
function queryOf(fields: Fields, defaults: Fields): Record<string, string> {
  const changed = Object.entries(fields).filter(([name, value]) => value !== defaults[name]);
  return Object.fromEntries(changed.map(([name, value]) => [name, typeof value === 'string' ? value : `${+value}`]));
}

/**
 * A form that puts its fields into the address when it is submitted, so that a reload, Back and a shared link show the
 * same thing. Until then, changes are kept with the entry of the history.
 */
export function useAddressForm<F extends Fields>(path: string, defaults: F, choices: Choices<F> = {}) {
  const { query, entry } = route.value;
  const [edits, setEdits] = useKept(`${entry}/form`, asText);
  const submitted = fieldsOf(query, defaults, choices);
  const fields = edits === undefined ? submitted : fieldsOf(new URLSearchParams(edits), defaults, choices);
  const change = (to: Partial<F>) => setEdits(`${new URLSearchParams(queryOf({ ...fields, ...to }, defaults))}`);

  return {
    fields,
    submitted,
    isEdited: Object.keys(defaults).some((name) => fields[name] !== submitted[name]),
    change,
    /** The props of the control for one field. */
    bind: <Name extends keyof F>(name: Name) => ({
      value: fields[name],
      onChange: (value: F[Name]) => change({ ...fields, [name]: value }),
    }),
    /** Goes to the address of these fields, with `more` added. Gives `false` if that is the address already. */
    submit(more: Query = {}): boolean {
      const target = link(path, { ...queryOf(fields, defaults), ...more });
      const isNew = target !== location.hash;
      setEdits(undefined);
      go(target);
      return isNew;
    },
  };
}

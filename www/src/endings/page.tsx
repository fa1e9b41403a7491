import { useState } from 'preact/hooks';
import { link, route } from '../app/route';
import { storedTables, tablebase } from '../app/tablebase';
import { TextField } from '../ui/controls';
import { Card, Heading, Problem } from '../ui/page';
import { useQuery } from '../ui/task';
import { EndingPage } from './ending';
import { endingInWords, endingMatches } from './names';

const GROUPS = [
  { title: 'Three men', men: 3, pawns: [false, true] },
  { title: 'Four men', men: 4, pawns: [false, true] },
  { title: 'Five men, with pawns', men: 5, pawns: [true] },
  { title: 'Five men, without pawns', men: 5, pawns: [false] },
];

export function EndingsPage() {
  const { topic } = route.value;
  return topic ? <EndingPage key={topic} name={topic} /> : <Catalogue />;
}

function Catalogue() {
  const [typed, setTyped] = useState('');
  const all = useQuery(async () => (await tablebase).endings('5'), []);
  const found = (all.value ?? []).filter((ending) => endingMatches(ending, typed));
  const stored = new Set(storedTables.value?.map(({ ending }) => ending));

  return (
    <>
      <Heading
        title="Endings"
        lead="How often each ending is won, how long it takes, and its deepest positions. A dot marks those on this device."
      >
        <TextField label="Find an ending" placeholder="KRPvKR, or two knights" value={typed} onChange={setTyped} />
      </Heading>
      <Problem>{all.error}</Problem>
      {all.value && found.length === 0 && <p class="notice">No ending of up to five men matches that.</p>}
      {GROUPS.map(({ title, men, pawns }) => {
        const endings = found.filter((name) => name.length === men + 1 && pawns.includes(name.includes('P')));
        return endings.length === 0 ? null : (
          <Card key={title} title={title}>
            <ul class="endings">
              {endings.map((ending) => (
                <li key={ending}>
                  <a href={link(`endings/${ending}`)}>
                    <strong>
                      {ending}
                      {stored.has(ending) && <span class="dot" role="img" aria-label="stored" />}
                    </strong>
                    <span class="hint">{endingInWords(ending)}</span>
                  </a>
                </li>
              ))}
            </ul>
          </Card>
        );
      })}
    </>
  );
}

import { amend, link, route } from '../app/route';
import { storedTables } from '../app/tablebase';
import { TextField } from '../ui/controls';
import { useAllEndings } from '../ui/ending-field';
import { plural } from '../ui/format';
import { Card, Heading, Problem } from '../ui/page';
import { EndingPage } from './ending';
import { endingInWords } from './names';
import { endingSearch } from './search';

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
  const typed = route.value.query.get('q') ?? '';
  const all = useAllEndings();
  const found = (all.value ?? []).filter(endingSearch(typed));
  const stored = new Set(storedTables.value?.map(({ ending }) => ending));

  return (
    <>
      <Heading
        title="Endings"
        lead="How often each ending is won, how long it takes, and its deepest positions. A dot marks those on this device."
      >
        <TextField
          label="Find an ending"
          placeholder="KRPvKR, or rook vs pawn"
          value={typed}
          onChange={(q) => amend({ q: q || undefined })}
        />
      </Heading>
      <Problem>{all.error}</Problem>
      <p class={all.value && found.length === 0 ? 'notice' : 'unseen'} role="status">
        {found.length > 0 && plural(found.length, 'ending')}
        {all.value && found.length === 0 && (
          <>
            No ending of up to five men matches that. With more men,{' '}
            <a href={link('explore', { edit: '1' })}>set up the position</a> and have it solved.
          </>
        )}
      </p>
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

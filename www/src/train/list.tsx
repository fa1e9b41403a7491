import { absolute, route } from '../app/route';
import { sideToMove } from '../explore/setup';
import { Button, Copyable } from '../ui/controls';
import { plural } from '../ui/format';
import { Heading, NotFound } from '../ui/page';
import { Tile } from '../ui/tile';
import { PositionBoard, StandingTag } from './exercise';
import { isSaved, listLink, listOf, save } from './lists';
import { progress } from './progress';

export function ListPage() {
  const { query } = route.value;
  const list = listOf(query);
  const { name, positions } = list;
  const number = Number(query.get('number'));
  const position = positions[number - 1];
  if (positions.length === 0) return <NotFound />;

  if (position) {
    const isLast = number === positions.length;
    const next = isLast ? listLink(list) : listLink(list, number + 1);
    return (
      <>
        <Heading
          title={position.title}
          lead={`Position ${number} of ${positions.length} in ${name}`}
          back={{ href: listLink(list), text: 'The whole list' }}
        />
        <PositionBoard
          key={route.value.entry}
          {...position}
          next={next}
          nextText={isLast ? 'Finish the list' : undefined}
        />
      </>
    );
  }

  const solved = positions.filter(({ fen }) => progress.value[fen]?.solved).length;
  const unsolved = positions.findIndex(({ fen }) => !progress.value[fen]?.solved);
  return (
    <>
      <Heading title={name} lead={`${plural(positions.length, 'position')} to play against the tablebase.`}>
        {!isSaved(list) && <Button onClick={() => save(list)}>Keep this list</Button>}
        <a class="button primary" href={listLink(list, Math.max(unsolved, 0) + 1)}>
          {unsolved > 0 ? 'Continue' : 'Start'}
        </a>
      </Heading>
      {solved > 0 && (
        <p class="notice" role="status">
          {unsolved < 0
            ? 'Well done: you have solved the whole list.'
            : `You have solved ${solved} of ${positions.length}.`}
        </p>
      )}
      <ul class="tiles">
        {positions.map(({ title, fen }, index) => (
          <Tile key={index} href={listLink(list, index + 1)} fen={fen} title={title}>
            <span class="hint">{sideToMove(fen)} to move</span>
            <StandingTag id={fen} />
          </Tile>
        ))}
      </ul>
      <div class="card">
        <Copyable label="Link to share" text={absolute(listLink(list))} rows={3} />
      </div>
    </>
  );
}

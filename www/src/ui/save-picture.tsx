import type { EndgameBoard } from 'endgame-tablebase/element';
import { Button, download } from './controls';
import { Problem } from './page';
import { useTask } from './task';

/** Saves what a board shows, for a book or a worksheet. */
export function SavePicture({ board }: { board: EndgameBoard }) {
  const task = useTask<void>();
  return (
    <div class="row">
      {(['svg', 'png'] as const).map((format) => (
        <Button
          key={format}
          kind="small"
          onClick={() => task.run(async () => download(`diagram.${format}`, await board.picture(format)))}
        >
          Save diagram as {format.toUpperCase()}
        </Button>
      ))}
      <Problem>{task.error}</Problem>
    </div>
  );
}

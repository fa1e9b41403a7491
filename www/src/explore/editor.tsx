import { useState } from 'preact/hooks';
import { exploreLink, fenForLink, go, link } from '../app/route';
import { tablebase } from '../app/tablebase';
import { endingInWords } from '../endings/names';
import { Button, Check, Select, TextField } from '../ui/controls';
import { messageOf } from '../ui/format';
import { Heading } from '../ui/page';
import { useQuery } from '../ui/task';
import { EditorBoard } from './editor-board';
import { FenField } from './fen-field';
import { EMPTY_BOARD, FILES, fenOf, mirrored, type Setup, setupOf, swapped } from './setup';

const RIGHTS = { K: 'White O-O', Q: 'White O-O-O', k: 'Black O-O', q: 'Black O-O-O' };
const EN_PASSANT = { '-': 'None', ...Object.fromEntries([...FILES].map((file) => [file, `On the ${file}-file`])) };

/** What the library makes of a setup, in a sentence. */
async function judge(setup: Setup): Promise<{ legal: boolean; text: string }> {
  try {
    const { fen, ending, uncovered } = await (await tablebase).describe(fenOf(setup));
    const kept = setupOf(fen);
    const sentences = [
      ending ? `${endingInWords(ending)}.` : `${uncovered} Captures into known endings still get their result.`,
      kept.castling.length < setup.castling.length && 'A castling right without its king and rook at home is ignored.',
      kept.enPassant !== setup.enPassant && 'No pawn can capture en passant on that file, so it is ignored.',
    ];
    return { legal: true, text: sentences.filter(Boolean).join(' ') };
  } catch (error) {
    return { legal: false, text: messageOf(error) };
  }
}

export function Editor({ fen }: { fen: string }) {
  const setup = setupOf(fen);
  const [unread, setUnread] = useState<string>();
  const [verdict, setVerdict] = useState({ legal: true, text: '' });
  // The last verdict stays until the next, so that nothing flickers while men are dragged.
  useQuery(
    async ({ signal }) => {
      const next = await judge(setup);
      if (!signal.aborted) setVerdict(next);
    },
    [fen],
  );

  function edit(change: Partial<Setup>) {
    setUnread(undefined);
    go(link('explore', { fen: fenForLink(fenOf({ ...setup, ...change })), edit: '1' }), 'replace');
  }

  /** The library reads every form of FEN, but only legal ones, and an illegal position is worth editing too. */
  async function paste(text: string) {
    try {
      edit(setupOf((await (await tablebase).describe(text)).fen));
    } catch (error) {
      if (setupOf(text).placement === EMPTY_BOARD) setUnread(messageOf(error));
      else edit(setupOf(text));
    }
  }

  const toggleRight = (right: string, on: boolean) =>
    edit({ castling: setup.castling.replaceAll(right, '') + (on ? right : '') });

  return (
    <>
      <Heading
        title="Set up a position"
        lead="Drag men onto the board, or pick one and tap its squares. Drag a man off the board to remove him."
      />
      <div class="row">
        <FenField fen={fenOf(setup)} onSubmit={(text) => void paste(text)} />
      </div>
      <div class="editor">
        <EditorBoard placement={setup.placement} onChange={(placement) => edit({ placement })} />
        <div class="stack loose">
          <p class={`notice ${verdict.legal && !unread ? '' : 'problem'}`} role="status">
            {unread ?? verdict.text}
          </p>
          <div class="card stack loose">
            <div class="fields">
              <Select
                label="Side to move"
                options={{ w: 'White', b: 'Black' }}
                value={setup.turn}
                onChange={(turn) => edit({ turn })}
              />
              <Select<string>
                label="En passant"
                options={EN_PASSANT}
                value={setup.enPassant}
                onChange={(enPassant) => edit({ enPassant })}
              />
            </div>
            <TextField
              label="Clock: half-moves since a capture or pawn move"
              type="number"
              value={String(setup.clock)}
              onChange={(text) => text && edit({ clock: Math.max(0, Math.floor(Number(text))) })}
            />
            <fieldset>
              <legend>Castling</legend>
              <div class="fields tight">
                {Object.entries(RIGHTS).map(([right, label]) => (
                  <Check
                    key={right}
                    label={label}
                    value={setup.castling.includes(right)}
                    onChange={(on) => toggleRight(right, on)}
                  />
                ))}
              </div>
            </fieldset>
            <div class="row">
              <Button onClick={() => edit(mirrored(setup))}>Mirror</Button>
              <Button onClick={() => edit(swapped(setup))}>Swap colours</Button>
              <Button onClick={() => edit(setupOf(EMPTY_BOARD))}>Clear</Button>
            </div>
          </div>
          <Button kind="primary" disabled={!verdict.legal} onClick={() => go(exploreLink(fenOf(setup)))}>
            Analyse
          </Button>
        </div>
      </div>
    </>
  );
}

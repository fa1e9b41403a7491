import { read } from '@lichess-org/chessground/fen';
import type { Key } from '@lichess-org/chessground/types';
import type { Assumptions, Side } from 'endgame-tablebase';
import { useState } from 'preact/hooks';
import { Button, Check, Form, Select, TextField } from '../ui/controls';
import { capitalised } from '../ui/format';
import { Card, Problem } from '../ui/page';
import { FILES } from './setup';

const RULES = { still: 'does not move', confine: 'stays on some squares', keep: 'must not be lost' };
type Rule = keyof typeof RULES;

/** One assumption about one man, which is named by its square. Only `confine` has squares. */
interface Entry {
  man: string;
  rule: Rule;
  squares: readonly string[];
}

/** Gives nothing if nothing is assumed, so that the address stays short. */
export function assumptionsForLink(assumptions: Assumptions | undefined): string | undefined {
  const lists = Object.entries(assumptions ?? {}).filter(([, list]) => list?.length);
  return lists.length ? JSON.stringify(Object.fromEntries(lists)) : undefined;
}

/** A damaged address gives no assumptions here. The board says what is wrong with it. */
function fromLink(json: string | undefined): { entries: Entry[]; sides: Side[] } {
  try {
    const { confine = [], still = [], keep = [], preventPromotion = [] }: Assumptions = JSON.parse(json ?? '{}');
    const entries = [
      ...still.map((man): Entry => ({ man: `${man}`, rule: 'still', squares: [] })),
      ...confine.map(({ man, squares }): Entry => ({ man: `${man}`, rule: 'confine', squares: [...squares] })),
      ...keep.map((man): Entry => ({ man: `${man}`, rule: 'keep', squares: [] })),
    ];
    return { entries, sides: [...preventPromotion] };
  } catch {
    return { entries: [], sides: [] };
  }
}

function assumptionsOf(entries: Entry[], preventPromotion: Side[]): Assumptions {
  const under = (rule: Rule) => entries.filter((entry) => entry.rule === rule);
  return {
    confine: under('confine').map(({ man, squares }) => ({ man, squares: [...squares] })),
    still: under('still').map(({ man }) => man),
    keep: under('keep').map(({ man }) => man),
    preventPromotion,
  };
}

/** Reads a list such as `g7 h7, a1-c3`, in which two corners stand for a rectangle. It gives nothing if it cannot. */
function readSquares(text: string): string[] | undefined {
  const isBetween = (value: string, ...ends: string[]) => [value, ...ends].sort()[1] === value;
  const all = [...FILES].flatMap((file) => [...'12345678'].map((rank) => file + rank));
  const squares: string[] = [];
  for (const entry of text.toLowerCase().match(/[^\s,;]+/g) ?? ['']) {
    const [, from, to = from] = /^([a-h][1-8])(?:[-–]([a-h][1-8]))?$/.exec(entry) ?? [];
    if (!from || !to) return undefined;
    squares.push(
      ...all.filter((square) => [0, 1].every((at) => isBetween(square.charAt(at), from.charAt(at), to.charAt(at)))),
    );
  }
  return squares;
}

interface Props {
  fen: string;
  /** The assumptions of the address. */
  json: string | undefined;
  onChange: (assumptions: Assumptions) => void;
}

export function AssumptionsPanel({ fen, json, onChange }: Props) {
  const { entries, sides } = fromLink(json);
  const [picked, setPicked] = useState('');
  const [rule, setRule] = useState<Rule>('still');
  const [typed, setTyped] = useState('');
  const [problem, setProblem] = useState('');

  const pieces = read(fen);
  const nameOf = (square: string) => {
    const piece = pieces.get(square as Key);
    return piece ? capitalised(`${piece.color} ${piece.role} on ${square}`) : `The man on ${square}`;
  };
  // The solver confines pieces and kings. A pawn can only be kept still.
  const men = [...pieces].filter(([, { role }]) => role !== { confine: 'pawn', keep: 'king', still: '' }[rule]);
  const man = (men.find(([square]) => square === picked) ?? men[0])?.[0];

  function add() {
    const squares = rule === 'confine' ? readSquares(typed) : [];
    setProblem(squares ? '' : 'Give squares such as g7 h7, or two corners such as a1-c3.');
    if (!squares || !man) return;
    const others = entries.filter((entry) => entry.man !== man || entry.rule !== rule);
    onChange(assumptionsOf([...others, { man, rule, squares: [...new Set([man, ...squares])] }], sides));
  }

  const inWords = (entry: Entry) =>
    `${nameOf(entry.man)} ${entry.rule === 'confine' ? `stays on ${entry.squares.join(' ')}` : RULES[entry.rule]}`;

  return (
    <Card
      title="Assumptions"
      lead="They narrow a position that is too big to prove. A result that rests on them says so."
    >
      {entries.map((entry) => (
        <div key={inWords(entry)} class="row apart">
          <span class="grow">{inWords(entry)}</span>
          <Button
            kind="small"
            label={`Remove: ${inWords(entry)}`}
            onClick={() =>
              onChange(
                assumptionsOf(
                  entries.filter((other) => other !== entry),
                  sides,
                ),
              )
            }
          >
            Remove
          </Button>
        </div>
      ))}
      <details open={json !== undefined}>
        <summary>Add an assumption</summary>
        <Form onSubmit={add}>
          <Select<string>
            label="Man"
            options={Object.fromEntries(men.map(([square]) => [square, nameOf(square)]))}
            value={man ?? ''}
            onChange={setPicked}
          />
          <Select label="Assume that it" options={RULES} value={rule} onChange={setRule} />
          {rule === 'confine' && (
            <TextField label="Squares" placeholder="g7 h7, a1-c3" value={typed} onChange={setTyped} />
          )}
          <Problem>{problem}</Problem>
          <button type="submit" class="button">
            Assume
          </button>
          {(['white', 'black'] as const).map((side) => (
            <Check
              key={side}
              label={`${capitalised(side)} loses if the other side promotes`}
              value={sides.includes(side)}
              onChange={(on) =>
                onChange(assumptionsOf(entries, on ? [...sides, side] : sides.filter((other) => other !== side)))
              }
            />
          ))}
        </Form>
      </details>
    </Card>
  );
}

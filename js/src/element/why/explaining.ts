// Asks `explain` for the board. This part of the board is loaded when it first has something to explain.
import type { ExplainOptions, Explanation } from '../../index.js';
import { type SolverHost, unaskedSeconds } from '../solving/solver.js';
import type { Step } from '../step.js';
import type { Explained, Goal } from '../types.js';
import { type Drawing, drawingOf, sayReason, topicOf, zoneLeft } from './drawing.js';

/** The pupil is waiting to take his move back, so its reason gets no more time than this. */
const SECONDS_FOR_A_MISTAKE = 3;

async function ask({ gate, settings }: SolverHost, fen: string, options: ExplainOptions): Promise<Explanation> {
  const { missing, without } = gate.limits();
  const terms = { missing, without, rule50: settings.rule50, seconds: unaskedSeconds(), waitForTurn: true };
  return (await gate.tablebase()).explain(fen, { ...terms, ...options });
}

/** Gives `show` the drawing of a position, and again whenever more of it is proved. */
export async function draw(
  host: SolverHost,
  { fen, explained, signal }: { fen: string; explained: Explained; signal: AbortSignal },
  show: (drawing: Drawing) => void,
): Promise<void> {
  const onBounds = (why: Explanation) => {
    const drawing = drawingOf(why, explained, false);
    if (drawing.labels.length > 0) show(drawing);
  };
  const why = await ask(host, fen, { topics: ['zugzwang', topicOf(explained)], signal, onBounds });
  show(drawingOf(why, explained, true));
}

/** Why the last move of a line gives the goal away and, if the king has moved, the zone that it has left. */
export async function explainMistake(
  host: SolverHost,
  line: Step[],
  goal: Goal,
  signal: AbortSignal,
): Promise<Drawing> {
  const [{ position }, { position: next, move }] = line.slice(-2) as [Step, Required<Step>];
  const options = { signal, seconds: Math.min(SECONDS_FOR_A_MISTAKE, unaskedSeconds()) };
  const why = await ask(host, position.fen, { ...options, topics: ['mistakes'], moves: [move.uci] });
  // `explain` knows nothing of the game's past, so a move in which it finds no fault fails by that.
  const [mistake] = why.mistakes;
  const reason = mistake || why.incomplete ? mistake?.reason : { kind: 'repetition' as const, reply: null };
  const hasLeftZone = mistake && move.san.startsWith('K') && !next.over;
  const zone =
    hasLeftZone && zoneLeft(await ask(host, next.fen, { ...options, topics: ['zones'] }), position.turn, goal);
  return {
    labels: zone ? zone.labels : [],
    legend: (wording) => [...(reason ? sayReason(reason, wording) : []), ...(zone ? zone.legend(wording) : [])],
  };
}

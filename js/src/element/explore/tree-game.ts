import type { GameTree } from '../../index.js';
import { BoardGame } from '../game.js';
import type { Step } from '../step.js';
import { addMove, descendantsOf, gameOf, type MoveNode, promote } from '../tree.js';
import type { Variations } from './variations.js';

/** A game that keeps every move played, in a tree. Its `line` is one way through the tree, from the root to an end. */
export abstract class TreeGame extends BoardGame {
  /** Draws the tree. It is loaded once the tree is more than a plain line. */
  Variations: typeof Variations | undefined;

  /** The game that the tree was read from. */
  #source: GameTree | undefined;

  get root(): MoveNode | undefined {
    return this.line[0]?.node;
  }

  get tree(): GameTree | undefined {
    return this.root && gameOf(this.root, this.#source);
  }

  protected async openingLine(first: Step): Promise<Step[]> {
    return this.#continued([await this.#withNewTree(first, this.chapter?.game)]);
  }

  async #withNewTree(first: Step, source: GameTree | undefined): Promise<Step> {
    const read = source && (await import('../lesson/notes.js')).treeOf(source);
    this.#source = source;
    return { ...first, node: Object.assign(read ?? { children: [] }, { fen: first.position.fen }) };
  }

  /** Adds a line to the tree, and continues it with the main moves that the tree has from there. */
  async #continued(start: Step[]): Promise<Step[]> {
    const line = [...start];
    for (const [ply, step] of line.entries()) {
      const parent = line[ply - 1]?.node;
      if (parent && step.move) step.node = addMove(parent, step.move);
    }
    for (;;) {
      const uci = line.at(-1)?.node?.children[0]?.move?.uci;
      const next = uci && (await this.follow(line, uci));
      if (!next) break;
      line.push(next);
    }
    const root = line[0]?.node as MoveNode;
    if (root.written || descendantsOf(root).length >= line.length) {
      this.Variations ??= (await import('./variations.js')).Variations;
    }
    return line;
  }

  /** The steps that these moves lead through, or `undefined` if one is illegal. Steps of `known` are used again. */
  async #stepsOf(moves: readonly string[], known: Step[]): Promise<Step[] | undefined> {
    const line = known.slice(0, 1);
    for (const [ply, move] of moves.entries()) {
      const isKnown = line[ply] === known[ply] && known[ply + 1]?.move?.uci === move;
      const next = isKnown ? known[ply + 1] : await this.follow(line, move);
      if (!next) return undefined;
      line.push(next);
    }
    return line.length ? line : undefined;
  }

  async #showLine(start: Step[] | undefined, ply: number): Promise<boolean> {
    if (!start) return false;
    this.line = await this.#continued(start);
    this.ply = -1;
    this.goTo(ply);
    return true;
  }

  protected moved(next: Step): Promise<void> {
    return this.advanceTo(next, 'player');
  }

  protected async advanceTo(next: Step, by: 'player' | 'tablebase'): Promise<void> {
    if (this.step?.node && next.move) next.node = addMove(this.step.node, next.move);
    this.extend(next, by);
    this.analyse();
    this.line = await this.#continued(this.line);
    this.host.changed();
  }

  goTo(ply: number): void {
    const nearest = Math.max(0, Math.min(Math.trunc(ply) || 0, this.line.length - 1));
    if (nearest === this.ply) return;
    this.show(nearest);
    this.analyse();
  }

  back(): void {
    this.goTo(this.ply - 1);
  }

  /** Shows `fen` if it occurs in the line, and says whether it does. Of several occurrences it takes the nearest. */
  find(fen: string): boolean {
    const plies = this.line.flatMap(({ position }, ply) => (position.fen === fen ? [ply] : []));
    const [ply] = plies.sort((a, b) => Math.abs(a - this.ply) - Math.abs(b - this.ply));
    if (ply !== undefined && ply !== this.ply) this.goTo(ply);
    return ply !== undefined;
  }

  /** Shows the position after these moves, and adds them to the tree if they are new. */
  goToLine(moves: readonly string[]): Promise<boolean> {
    return this.enqueue(async () => {
      const line = await this.#stepsOf(moves, this.line);
      return (!!line && line.at(-1) === this.step) || this.#showLine(line, moves.length);
    });
  }

  /** Replaces the tree by these moves. A lesson's own moves stay. */
  setLine(moves: readonly string[], ply = moves.length): Promise<boolean> {
    return this.enqueue(async () => {
      const line = await this.#stepsOf(moves, this.line);
      if (line?.[0]) line[0] = await this.#withNewTree(line[0], this.chapter?.game);
      return this.#showLine(line, ply);
    });
  }

  setTree(game: GameTree): Promise<boolean> {
    return this.enqueue(async () => {
      const first = game.fen && { ...(await this.stepTo(game.fen, [])), assume: this.host.settings.assume };
      return !!first && this.#showLine([await this.#withNewTree(first, game)], 0);
    });
  }

  promoteVariation(): void {
    if (this.step?.node) promote(this.step.node);
    this.emit('endgame-tree', null);
    this.host.changed();
  }

  /** Deletes the move shown and all that follows it. At the start it deletes every move. */
  deleteMove(): Promise<boolean> {
    return this.enqueue(async () => {
      const node = this.step?.node;
      const parent = node?.parent ?? node;
      if (!parent) return false;
      parent.children = parent === node ? [] : parent.children.filter((other) => other !== node);
      await this.#showLine(this.line.slice(0, Math.max(1, this.ply)), this.ply - 1);
      this.emit('endgame-tree', null);
      return true;
    });
  }
}

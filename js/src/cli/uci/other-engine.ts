// The ordinary engine that gets the positions which we cannot prove. It may be absent, crash or hang at any time.
import { UciClient } from '../../engine/client.js';
import type { EngineLine } from '../../engine/info.js';
import { engineProcess } from '../../engine/process.js';
import { messageOf, TablebaseError } from '../../errors.js';
import type { Clock } from './clock.js';
import { type UciGame, withoutCastling } from './game.js';
import { note, send } from './output.js';

export class OtherEngine {
  /** Whether it could not be started. It is then not tried again. */
  isAbsent = false;
  /** Whether the engine introduced itself. */
  private started: Promise<boolean>;
  private client: UciClient | undefined;
  /** One that has hung gets only our own share of the clock, so that it cannot take half of it at every move. */
  private hasHung = false;
  private readonly closing = new AbortController();

  constructor(
    readonly program: string,
    /** The options that it gets whenever it has started. */
    private readonly options: ReadonlyMap<string, string>,
  ) {
    this.started = this.start();
  }

  /** Whether it runs, once that is known. One that has crashed or hung is started again. */
  ready(): Promise<boolean> {
    if (this.client?.hasEnded && !this.closing.signal.aborted) this.started = this.start();
    return this.started;
  }

  get declarations(): ReadonlyMap<string, string> | undefined {
    return this.client?.options;
  }

  setOption(name: string, value: string): void {
    this.client?.setOption(name, value);
  }

  newGame(): void {
    this.client?.newGame();
  }

  /** Its line, which starts with one of `moves`. If it fails, that is the last line it reported, or `undefined`. */
  async search(
    game: UciGame,
    moves: string[],
    clock: Clock,
    onLine: (line: EngineLine) => void,
  ): Promise<string[] | undefined> {
    await clock.wait(this.ready(), clock.own);
    const { client } = this;
    if (!client) {
      if (!this.isAbsent) note(`The engine ${this.program} has not started in time.`);
      return undefined;
    }
    const knowsRules = client.setOption('UCI_Chess960', game.isChess960) || !game.isChess960;
    if (!knowsRules && !game.isStandard) note('The other engine has no UCI_Chess960, so it will not castle.');
    note(`The result is not proved. These scores are estimates by ${client.name || 'the other engine'}.`);

    let reported: string[] | undefined;
    const onInfo = (text: string, line: EngineLine | undefined): void => {
      if (line?.multipv === 1 && moves.includes(line.pv[0] ?? '')) reported = line.pv;
      send(text);
      if (line) onLine(line);
    };
    const stop = new AbortController();
    const position = knowsRules ? game.command : withoutCastling(game);
    const go = clock.goFor(moves.length < game.moves.length ? moves : []);
    try {
      const searching = client.search({ position, go, stop: stop.signal, onInfo });
      const result = await clock.wait(searching, this.hasHung ? clock.own : clock.other, () => stop.abort());
      const move = result?.bestMove;
      if (move && moves.includes(move)) return reported?.[0] === move ? reported : [move];
      if (result) {
        note(`The other engine chose ${move ?? 'no move'}, which is not among the moves in play.`);
      } else {
        note('The other engine gave no move in time, and is ended.');
        this.hasHung = true;
        client.close();
      }
    } catch (error) {
      note(messageOf(error));
    }
    return reported;
  }

  close(): void {
    this.closing.abort();
    this.client?.close();
  }

  private async start(): Promise<boolean> {
    this.client = undefined;
    try {
      this.client = await UciClient.start(engineProcess(this.program), this.closing.signal);
      for (const [name, value] of this.options) this.client.setOption(name, value);
    } catch (error) {
      this.isAbsent = true;
      const cause = error instanceof TablebaseError ? '' : `The engine "${this.program}" cannot be started: `;
      if (!this.closing.signal.aborted) note(cause + messageOf(error));
    }
    return !this.isAbsent;
  }
}

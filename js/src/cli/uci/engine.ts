// The UCI protocol, from the engine's side. Commands take turns, except those that must be heard during a search.
import { once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { INITIAL_FEN } from 'chessops/fen';
import { messageOf } from '../../errors.js';
import { ignore, isAbort } from '../../util/async.js';
import { Deadline } from '../answers/deadline.js';
import { readLines } from '../lines.js';
import { Clock } from './clock.js';
import { readGame } from './game.js';
import { type Limits, readLimits } from './limits.js';
import { EngineOptions, type EngineSettings } from './options.js';
import { OtherEngine } from './other-engine.js';
import { note, send } from './output.js';
import { Search } from './search.js';
import { Tables } from './tables.js';

declare const PACKAGE_VERSION: string;

/** `readyok` waits this long at most, since GUIs ask for it while the clock runs, and give up on a silent engine. */
const READY_SECONDS = 5;

/** A `go` that has not given its move yet. */
interface Going {
  limits: Limits;
  stop: AbortController;
  /** Set for a pondering search that a `ponderhit` has replaced by a real one. */
  isSilent: boolean;
}

class Engine {
  private readonly options: EngineOptions;
  /** Every option that was set, to be passed on to the other engine. */
  private readonly given = new Map<string, string>();
  private tables: Tables | undefined;
  private other: OtherEngine | undefined;
  private position = ['startpos'];
  private readonly going = new Set<Going>();
  private lastCommand: Promise<unknown> = Promise.resolve();

  constructor(settings: EngineSettings) {
    this.options = new EngineOptions(settings);
  }

  hear(line: string): void {
    const [command = '', ...words] = line.split(/\s+/);
    switch (command) {
      case 'uci':
        this.inTurn(() => this.introduce());
        break;
      case 'isready':
        if (this.going.size > 0) send('readyok');
        else this.inTurn(() => new Deadline(READY_SECONDS).wait(this.warmUp()).finally(() => send('readyok')));
        break;
      case 'setoption':
        this.inTurn(() => this.setOption(line));
        break;
      case 'ucinewgame':
        this.inTurn(() => this.newGame());
        break;
      case 'position':
        this.inTurn(() => {
          this.position = words;
        });
        break;
      case 'go':
        this.go(readLimits(words));
        break;
      case 'ponderhit':
        for (const going of [...this.going].filter(({ limits, stop }) => limits.ponder && !stop.signal.aborted)) {
          going.isSilent = true;
          going.stop.abort();
          this.go({ ...going.limits, ponder: false });
        }
        break;
      case 'stop':
        for (const { stop } of this.going) stop.abort();
        break;
      case 'debug':
      case 'register':
        break;
      default:
        note(`There is no command "${command.slice(0, 40)}".`);
    }
  }

  /** At the end of the input a search that ends by itself is finished, so that commands can be piped in. */
  async close(isQuit: boolean): Promise<void> {
    for (const { limits, stop } of this.going) if (isQuit || limits.infinite || limits.ponder) stop.abort();
    if (isQuit) this.other?.close();
    await this.lastCommand;
    this.other?.close();
    await this.tables?.close();
  }

  private inTurn(work: () => unknown): void {
    this.lastCommand = this.lastCommand.then(work).catch((error) => note(messageOf(error)));
  }

  /** A client sets only the options that are declared, so those of the other engine are declared too. */
  private async introduce(): Promise<void> {
    send(`id name endgame-tablebase ${PACKAGE_VERSION}`);
    send('id author the endgame-tablebase contributors');
    const other = this.currentOther();
    if (other) await new Deadline(READY_SECONDS).wait(other.ready());
    for (const declaration of [...this.options.declarations(other?.declarations), 'uciok']) send(declaration);
  }

  private setOption(line: string): void {
    const [, name = '', value = ''] = /^setoption\s+name\s+(.+?)(?:\s+value(?:\s+(.*))?)?$/.exec(line) ?? [];
    try {
      const isKnown = this.options.set(name, value);
      this.other?.setOption(name, value);
      this.given.set(name, value);
      if (!isKnown && !this.options.all.engine.value) note(`There is no option "${name}".`);
    } catch (error) {
      note(`${name} was not changed. ${messageOf(error)}`);
    }
  }

  /** What was left out after a failure gets another chance. */
  private newGame(): void {
    this.other?.newGame();
    if (this.tables?.hasShrunk) this.closeTables();
  }

  private closeTables(): void {
    void this.tables?.close();
    this.tables = undefined;
  }

  /** The tables as the options now stand. */
  private currentTables(): Tables {
    const settings = this.options.forTables();
    if (!isDeepStrictEqual(this.tables?.settings, settings)) this.closeTables();
    this.tables ??= new Tables(settings);
    return this.tables;
  }

  /** The other engine as the options now stand. */
  private currentOther(): OtherEngine | undefined {
    const program = this.options.all.engine.value;
    if (this.other?.program === program) return this.other;
    this.other?.close();
    this.other = program === undefined ? undefined : new OtherEngine(program, this.given);
    return this.other;
  }

  /** Opens the tables and starts the workers and the other engine, so that the first move does not pay for that. */
  private async warmUp(): Promise<void> {
    const [tables, other] = [this.currentTables(), this.currentOther()];
    const options = { seconds: 0, memoryBytes: tables.settings.memoryBytes, missing: 'fail' } as const;
    const solving = tables.open().then(({ tablebase }) => tablebase.solve(INITIAL_FEN, options));
    await Promise.all([solving.catch((error) => isAbort(error) || note(messageOf(error))), other?.ready()]);
  }

  private go(limits: Limits): void {
    const going = { limits, stop: new AbortController(), isSilent: false };
    const [began, stop] = [performance.now(), going.stop.signal];
    this.going.add(going);
    this.inTurn(async () => {
      // Only a position that cannot be read fails, and it has no move.
      const line = await this.search(limits, began, stop).catch((error) => note(messageOf(error)));
      if ((limits.infinite || limits.ponder) && !stop.aborted) await once(stop, 'abort');
      this.going.delete(going);
      const [move = '(none)', reply] = line ?? [];
      if (!going.isSilent) send(`bestmove ${move}${reply ? ` ponder ${reply}` : ''}`);
    });
  }

  private async search(limits: Limits, began: number, stop: AbortSignal): Promise<string[]> {
    const [tables, other] = [this.currentTables(), this.currentOther()];
    const { multiPv, overhead, chess960, showsWdl, rule50 } = this.options.all;
    const readFen = async (text: string) => (await (await tables.open()).tablebase.describe(text)).fen;
    const game = await readGame(this.position, chess960.value, readFen);
    const clock = new Clock(limits, game.turn, overhead.value, began, stop);
    return new Search(game, clock, {
      tables,
      other,
      multiPv: multiPv.value,
      showsWdl: showsWdl.value,
      rule50: rule50.value,
      searchmoves: limits.searchmoves,
    }).run();
  }
}

export async function runEngine(settings: EngineSettings): Promise<void> {
  const engine = new Engine(settings);
  // A GUI that has gone closes the input too.
  process.stdout.on('error', ignore);
  // A stray error must not end the game. If it leaves a search hanging, the clock gives that search up.
  process.on('uncaughtException', (error) => note(messageOf(error)));
  for await (const line of readLines(process.stdin)) {
    if (line === 'quit') return engine.close(true);
    engine.hear(line);
  }
  await engine.close(false);
}

// The UCI protocol, from the engine's side. Commands take turns, except those that must be heard during a search.
import { once } from 'node:events';
import { UciClient } from '../../engine/client.js';
import { engineProcess } from '../../engine/process.js';
import { messageOf } from '../../errors.js';
import { ignore } from '../../util/async.js';
import { Answers } from '../answers/answers.js';
import { readLines } from '../lines.js';
import { type Game, readGame } from './game.js';
import { type Limits, readLimits } from './limits.js';
import { EngineOptions, type EngineSettings } from './options.js';
import { Search } from './search.js';

declare const PACKAGE_VERSION: string;

const BARE_KINGS = '4k3/8/8/8/8/8/8/4K3 w';

const send = (line: string): void => void process.stdout.write(`${line.replace(/\p{Cc}+/gu, ' ')}\n`);
const note = (text: string): void => send(`info string ${text}`);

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
  private opened: { settings: string; answers: Answers } | undefined;
  private fallback: { program: string; client: UciClient | undefined } | undefined;
  private position = ['startpos'];
  private readonly going = new Set<Going>();
  private lastCommand: Promise<unknown> = Promise.resolve();
  private readonly closing = new AbortController();

  constructor(settings: EngineSettings) {
    this.options = new EngineOptions(settings);
  }

  hear(line: string): void {
    const [command = '', ...words] = line.split(/\s+/);
    switch (command) {
      case 'uci':
        send(`id name endgame-tablebase ${PACKAGE_VERSION}`);
        send('id author the endgame-tablebase contributors');
        for (const declaration of [...this.options.declarations(), 'uciok']) send(declaration);
        break;
      case 'isready':
        if (this.going.size > 0) send('readyok');
        else this.inTurn(() => this.warmUp().finally(() => send('readyok')));
        break;
      case 'setoption':
        this.inTurn(() => this.setOption(line));
        break;
      case 'ucinewgame':
        this.inTurn(() => this.fallback?.client?.newGame());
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
    if (isQuit) this.closing.abort();
    await this.lastCommand;
    this.fallback?.client?.close();
    await this.opened?.answers.close();
  }

  private inTurn(work: () => unknown): void {
    this.lastCommand = this.lastCommand.then(work).catch((error) => note(messageOf(error)));
  }

  private setOption(line: string): void {
    const [, name = '', value = ''] = /^setoption\s+name\s+(.+?)(?:\s+value(?:\s+(.*))?)?$/.exec(line) ?? [];
    try {
      const isKnown = this.options.set(name, value);
      const isPassedOn = this.fallback?.client?.setOption(name, value);
      this.given.set(name, value);
      if (!isKnown && !isPassedOn && !this.options.all.engine.value) note(`There is no option "${name}".`);
    } catch (error) {
      note(`${name} was not changed. ${messageOf(error)}`);
    }
  }

  /** Opens the tables and starts the other engine, as the options now stand. */
  private async prepare(): Promise<Answers> {
    await this.startFallback();
    const settings = this.options.forAnswers();
    if (this.opened?.settings !== JSON.stringify(settings)) {
      await this.opened?.answers.close();
      this.opened = undefined;
      this.opened = { settings: JSON.stringify(settings), answers: await Answers.open({ ...settings, note }) };
    }
    return this.opened.answers;
  }

  /** Starts the workers of `solve` too, so that the clock of the first move does not pay for that. */
  private async warmUp(): Promise<void> {
    const { tablebase } = await this.prepare();
    const { memoryBytes } = this.options.forAnswers();
    await tablebase.solve(BARE_KINGS, { seconds: 0, memoryBytes, missing: 'fail' });
  }

  /** One that has crashed is started again. One that never started is not, and we play without it. */
  private async startFallback(): Promise<void> {
    const program = this.options.all.engine.value;
    if (this.fallback?.program === program && !this.fallback?.client?.hasEnded) return;
    this.fallback?.client?.close();
    this.fallback = undefined;
    if (program === undefined) return;
    const client = await UciClient.start(engineProcess(program), this.closing.signal).catch((error) => {
      note(messageOf(error));
      return undefined;
    });
    for (const [name, value] of this.given) client?.setOption(name, value);
    this.fallback = { program, client };
  }

  private go(limits: Limits): void {
    const going = { limits, stop: new AbortController(), isSilent: false };
    const [began, stop] = [performance.now(), going.stop.signal];
    this.going.add(going);
    this.inTurn(async () => {
      let game: Game | undefined;
      let line: string[];
      try {
        const answers = await this.prepare();
        game = await readGame(answers.tablebase, this.position);
        const { multiPv, overhead } = this.options.all;
        const settings = { multiPv: multiPv.value, overheadMs: overhead.value, fallback: this.fallback?.client };
        line = await new Search(game, limits, { ...settings, answers, began, stop, send }).run();
      } catch (error) {
        // A GUI waits for a move whatever happens, and a legal one is better than losing on time.
        note(messageOf(error));
        line = game?.position.moves.slice(0, 1).map(({ uci }) => uci) ?? [];
      }
      if ((limits.infinite || limits.ponder) && !stop.aborted) await once(stop, 'abort');
      this.going.delete(going);
      const [move = '(none)', reply] = line;
      if (!going.isSilent) send(`bestmove ${move}${reply ? ` ponder ${reply}` : ''}`);
    });
  }
}

export async function runEngine(settings: EngineSettings): Promise<void> {
  const engine = new Engine(settings);
  // A GUI that has gone closes the input too.
  process.stdout.on('error', ignore);
  for await (const line of readLines(process.stdin)) {
    if (line === 'quit') return engine.close(true);
    engine.hear(line);
  }
  await engine.close(false);
}

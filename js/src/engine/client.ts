// Talks UCI to a chess engine. It knows only lines of text, so the engine may be a process or a worker.
import { TablebaseError } from '../errors.js';
import { ignore, Listeners, limiter, whenAborted } from '../util/async.js';
import { type EngineLine, isUciMove, readInfo } from './info.js';

/** An engine that is silent for this long after `uci`, `isready` or `stop` is ended. Loading a network takes a while. */
const REPLY_MS = 30_000;

export interface EnginePipe {
  send(line: string): void;
  end(): void;
}

/** Starts an engine. `onEnd` gets the rest of a sentence about it, such as "ended with status 1". */
export type StartEngine = (onLine: (line: string) => void, onEnd: (cause: string) => void) => EnginePipe;

export interface SearchRequest {
  /** What follows `position`, such as `startpos moves e2e4`. */
  position: string;
  /** What follows `go`, such as `movetime 500 searchmoves e2e4 d2d4`. */
  go: string;
  /** Makes the engine answer now. The search still resolves. */
  stop?: AbortSignal | undefined;
  /** Gets each `info` as the engine wrote it, and what it says if it holds a line of play. */
  onInfo?: ((text: string, line: EngineLine | undefined) => void) | undefined;
}

export interface SearchResult {
  /** `undefined` if the engine has no move. */
  bestMove: string | undefined;
  /** The last report of each line, best first. */
  lines: EngineLine[];
}

export class UciClient {
  /** As the engine gives it. */
  name = '';
  /** The lines that declare the engine's options, by their names in lower case. */
  readonly options = new Map<string, string>();
  private readonly heard = new Listeners<string>();
  private readonly ended = new AbortController();
  private readonly pipe: EnginePipe;
  private readonly inTurn = limiter(1);

  private constructor(start: StartEngine) {
    this.pipe = start(
      (line) => this.heard.emit(line.trim()),
      (cause) => this.end(cause),
    );
  }

  /** Resolves when the engine has introduced itself. `cancel` ends an engine that has not done so yet. */
  static async start(start: StartEngine, cancel?: AbortSignal): Promise<UciClient> {
    const client = new UciClient(start);
    const stopListening = whenAborted(cancel, () => client.close());
    const introduction = client.ask('uci', 'uciok', (line) => {
      const [, option] = /^option\s+name\s+(.+?)\s+type\s/.exec(line) ?? [];
      if (option) client.options.set(option.toLowerCase(), line);
      client.name = /^id\s+name\s+(.+)/.exec(line)?.[1] ?? client.name;
    });
    await client.promptly(introduction, 'uci').finally(stopListening);
    return client;
  }

  get hasEnded(): boolean {
    return this.ended.signal.aborted;
  }

  /** Gives `false`, and sends nothing, if the engine has no such option. */
  setOption(name: string, value: string | number | boolean): boolean {
    if (!this.options.has(name.toLowerCase())) return false;
    void this.inTurn(async () => this.send(`setoption name ${name} value ${value}`));
    return true;
  }

  newGame(): void {
    void this.inTurn(async () => this.send('ucinewgame'));
  }

  /** Searches take turns, since an engine runs one at a time. */
  search({ position, go, stop, onInfo }: SearchRequest): Promise<SearchResult> {
    return this.inTurn(async () => {
      await this.promptly(this.ask('isready', 'readyok'), 'isready');
      this.send(`position ${position}`);
      const lines = new Map<number, EngineLine>();
      const reply = this.ask(`go ${go}`, 'bestmove', (text) => {
        const line = readInfo(text);
        if (line) lines.set(line.multipv, line);
        if (/^info\s/.test(text)) onInfo?.(text, line);
      });
      const stopListening = whenAborted(stop, () => {
        this.send('stop');
        this.promptly(reply, 'stop').catch(ignore);
      });
      const [, move = ''] = (await reply.finally(stopListening)).split(/\s+/);
      const sorted = [...lines.values()].sort((a, b) => a.multipv - b.multipv);
      return { bestMove: isUciMove(move) ? move : undefined, lines: sorted };
    });
  }

  close(): void {
    this.send('quit');
    this.end('was closed');
  }

  private end(cause: string): void {
    if (this.hasEnded) return;
    this.ended.abort(new TablebaseError('unsupported', `The engine ${cause}.`));
    this.pipe.end();
  }

  /** A line break in a value would start a command of its own. */
  private send(command: string): void {
    if (!this.hasEnded) this.pipe.send(command.replace(/[\r\n]+/g, ' ').trim());
  }

  /** Sends a command, and gives the first line that starts with the word `reply`. `onLine` gets those before it. */
  private ask(command: string, reply: string, onLine: (line: string) => void = ignore): Promise<string> {
    const stops: (() => void)[] = [];
    return new Promise<string>((resolve, reject) => {
      stops.push(
        this.heard.add((line) => (line.split(/\s/, 1)[0] === reply ? resolve(line) : onLine(line))),
        whenAborted(this.ended.signal, () => reject(this.ended.signal.reason)),
      );
      this.send(command);
    }).finally(() => {
      for (const stop of stops) stop();
    });
  }

  private promptly<T>(reply: Promise<T>, command: string): Promise<T> {
    const timer = setTimeout(() => this.end(`did not answer "${command}"`), REPLY_MS);
    return reply.finally(() => clearTimeout(timer));
  }
}

// A page written against the release's `<endgame-board>`. It uses every attribute, property, method and event.
// It is sent to the page as text, so it can use nothing but its arguments.
import type * as Element from 'endgame-tablebase/element';

export interface Visitor {
  /** Clicks a square of the page's board with the real mouse, with White at the bottom. */
  click(square: string): Promise<void>;
}

export async function useBoard(element: typeof Element, visitor: Visitor, mirror: string) {
  const { configureBoards, sharedTablebase, defaultTexts } = element;
  const promotion = '8/k1P5/2K5/8/8/8/8/8 w - - 0 1';
  const cornered = '7k/5K2/R7/8/8/8/8/8 w - - 0 1';
  const parts = new Set<string>();
  const heard: { [Name in keyof Element.BoardEvents]?: Element.BoardEvents[Name] } = {};
  const names = ['position', 'answer', 'move', 'mistake', 'end', 'progress', 'error', 'select'] as const;
  for (const name of names) {
    document.addEventListener(`endgame-${name}`, ({ type, detail }) => Object.assign(heard, { [type]: detail }));
  }

  let board: Element.EndgameBoard;
  function show(attributes: Record<string, string>): void {
    board = document.createElement('endgame-board');
    for (const [name, value] of Object.entries(attributes)) board.setAttribute(name, value);
    document.body.replaceChildren(board);
    for (const name of names) delete heard[`endgame-${name}`];
  }
  const part = (name: string) => board.shadowRoot?.querySelector<HTMLElement>(`[part~="${name}"]`);
  const says = (name: string, text: string) => part(name)?.textContent?.includes(text);
  const line = () => board.line.map(({ san }) => san).join(' ');
  const isAnswered = () => heard['endgame-answer']?.complete && heard['endgame-answer'].fen === board.position;
  async function until(condition: () => unknown): Promise<void> {
    const deadline = Date.now() + 60_000;
    while (!condition()) {
      if (Date.now() > deadline) throw new Error(`The board never came to ${condition}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    for (const shown of board.shadowRoot?.querySelectorAll('[part]') ?? []) {
      for (const name of shown.part) parts.add(name);
    }
  }
  const settings = () => {
    const { fen, mode, orientation, goal, hideGoal, metric, rule50, theme, acceptCost, seed, texts } = board;
    const hasMirror = board.mirror === mirror;
    return { fen, mode, orientation, goal, hideGoal, metric, rule50, theme, acceptCost, seed, texts, hasMirror };
  };

  async function costs() {
    const texts: Partial<Element.Texts> = { mates: ({ moves }) => `Matt in ${moves}` };
    configureBoards({ options: { threads: 1 }, askAbove: { seconds: 0, bytes: 0 }, texts });
    show({ fen: cornered });
    const byDefault = settings();
    await until(() => part('cost'));
    board.acceptCost = true;
    await until(() => says('headline', 'Matt in 1'));
    const tablebase = await sharedTablebase();
    configureBoards({ tablebase, askAbove: { seconds: 1000, bytes: 1e9 } });
    const progress = Object.entries(heard['endgame-progress'] ?? {}).map(([name, value]) => [name, typeof value]);
    show({ fen: '3k4/4r3/3K4/3B4/8/8/8/5R2 w', 'accept-cost': '' });
    await until(() => part('progress'));
    show({ fen: 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w' });
    for (const { tables } of tablebase.queue()) tablebase.cancel(tables[0] ?? '');
    await until(() => part('notice'));
    return { byDefault, progress: Object.fromEntries(progress), threads: tablebase.threads };
  }

  async function exploring() {
    show({ fen: promotion, mode: 'explore', metric: 'dtz', rule50: 'false', theme: 'dark', 'accept-cost': '', mirror });
    board.labels = [{ square: 'e4', text: '12', tone: 'win' }];
    await until(() => isAnswered() && part('label') && part('move'));
    const [first, read] = [{ ...heard['endgame-answer'], best: board.answer?.moves[0]?.san }, settings()];
    await visitor.click('c7');
    await until(() => heard['endgame-select']);
    const selected = heard['endgame-select'];
    await visitor.click('c8');
    await until(() => part('promotion'));
    board.restart();

    const played = [await board.play('Kc8'), await board.play('c7c8r'), heard['endgame-move']];
    board.back();
    await until(() => board.ply === 0);
    board.forward();
    await until(() => board.ply === 1);
    const replaced = [await board.setLine(['c8=R', 'Ka6'], 1), line(), board.ply, heard['endgame-position']];
    board.goTo(0);
    await until(() => board.position === promotion);
    board.metric = 'dtm';
    const best = [await board.playBest(), board.line[0]];
    board.playLine(true);
    await until(() => board.ply === 3);
    board.playLine(false);
    return { read, first: { ...first, answer: first.answer?.category }, selected, played, replaced, best, end: line() };
  }

  async function practising() {
    const texts = '{"yourMove": "Am Zug"}';
    show({ fen: cornered, mode: 'practice', goal: 'win', 'hide-goal': '', orientation: 'black', seed: '7', texts });
    await until(() => says('feedback', 'Am Zug'));
    const read = settings();
    const isBlackBelow = () => board.shadowRoot?.querySelector('.orientation-black');
    await until(isBlackBelow);
    board.flip();
    await until(() => !isBlackBelow());
    await board.play('Ra1');
    await until(() => board.ply === 2 && says('feedback', 'Am Zug'));
    const reply = heard['endgame-move'];
    board.back();
    await until(() => board.ply === 0 && says('feedback', 'Am Zug'));
    board.hint();
    await until(() => says('feedback', 'a6'));
    await board.play('Rh6');
    await until(() => heard['endgame-end']);
    const end = heard['endgame-end'];

    show({ fen: '8/8/8/8/8/8/P1k5/K7 w - - 0 1', mode: 'practice' });
    await until(() => says('feedback', String(defaultTexts.yourMove)));
    await board.play('a3');
    await until(() => heard['endgame-mistake'] && part('primary'));
    const mistake = heard['endgame-mistake'];
    return { read, reply, end, mistake: { ...mistake, refutation: mistake?.refutation.slice(0, 1) } };
  }

  async function failing() {
    const errors = [];
    const cases: Record<string, string>[] = [
      { fen: 'nonsense' },
      { fen: cornered, theme: 'purple' },
      { fen: '4k3/8/8/4K3/4P3/8/8/8 b', mode: 'practice', goal: 'win' },
    ];
    for (const attributes of cases) {
      show(attributes);
      await until(() => heard['endgame-error'] && part('error'));
      errors.push(heard['endgame-error']);
    }
    return errors;
  }

  function styling() {
    const root = board.shadowRoot as ShadowRoot;
    const rules = [...root.adoptedStyleSheets, ...root.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
    const variables = rules.flatMap(({ cssText }) => cssText.match(/--endgame-[\w-]+/g) ?? []);
    const slots = [...root.querySelectorAll('slot')].map(({ name }) => name || 'default');
    const asSet = (items: Iterable<string>) => Object.fromEntries([...items].sort().map((item) => [item, true]));
    return { parts: asSet(parts), variables: asSet(variables), slots: asSet(slots) };
  }

  return {
    costs: await costs(),
    exploring: await exploring(),
    practising: await practising(),
    failing: await failing(),
    styling: styling(),
  };
}

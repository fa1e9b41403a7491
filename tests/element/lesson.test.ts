import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { axeViolations } from '../support/browser.ts';
import { dist } from '../support/paths.ts';
import { example, FENS, tag, useHost } from './host.ts';

const host = useHost();

/** Two chapters in the form that Lichess exports. In the second, the pupil has Black and White moves first. */
const STUDY = `[Event "Pawns: The square"]
[Result "*"]
[Variant "Standard"]
[StudyName "Pawns"]
[ChapterName "The square"]
[FEN "${FENS.race}"]
[SetUp "1"]

{ Count first. } { [%csl Ga8][%cal Ga2a4,Rc2b3] }
1. a4! { Run. } { [%clk 0:05:00] } (1. a3 { Too short. } 1... Kb3) 1... Kb3 ({ Or } 1... Kc3 2. a5 (2. Ka2 $2)) 2. a5 *


[Event "Pawns: Défense <b>"]
[ChapterName "Défense <b>"]
[FEN "4k3/8/8/8/3KP3/8/8/8 b - - 0 1"]
[Orientation "white"]
[ChapterMode "gamebook"]

{ [%task move] <img src=x> & more } 1... Ke7? { Black errs. } 2. Ke5 *
`;

test('the lesson page of the manual can be played through', async () => {
  const visit = await host.visit(example('lessons.md', 'html', '<!doctype', host.cdn), {
    viewport: { width: 900, height: 2000 },
  });
  await expect.poll(() => visit.marks()).toEqual(['e3e5 blue', 'd5 green', 'e5 green', 'f5 green']);

  const viewer = visit.nth(1);
  await viewer.shows('headline', 'White wins');
  await viewer.button('Forward').click();
  await expect.poll(() => viewer.marks()).toEqual(['e5e7 red']);
  await viewer.button('1.e4?').click();
  await viewer.shows('headline', 'Draw');

  const exercise = visit.nth(2);
  await exercise.shows('comment', 'Step aside');
  await exercise.play('Kd6');
  await exercise.shows('comment', 'you have a move in hand');
  await exercise.play('e6', 'e7', 'Kd7', 'e8=Q');
  await exercise.button('Next chapter').click();
  await exercise.shows('comment', 'Only one retreat holds.');
  await exercise.play('Kd8');
  await exercise.shows('feedback', 'Kd8 loses.');
  await exercise.shows('comment', 'Now White takes the opposition.');
  expect(await axeViolations(visit.page)).toEqual([]);
  await exercise.button('Take back').click();
  await exercise.play('Ke8', 'Kd8');
  await expect.poll(() => visit.page.locator('#score').textContent()).toBe('2');

  const [keys, numbers, fine] = [3, 4, 5].map((index) => visit.nth(index));
  await keys.board.scrollIntoViewIfNeeded();
  await expect.poll(() => keys.labels()).toEqual(['b5 × white', 'g5 × white', 'h5 × white']);
  await numbers.board.scrollIntoViewIfNeeded();
  const book = ['c4 1 white', 'b6 1 black', 'd3 2 white', 'c7 2,6 black', 'c3 3 white', 'b7 3 black', 'd2 4 white'];
  await expect.poll(() => numbers.labels()).toEqual(expect.arrayContaining([...book, 'c2 5 white', 'b8 5 black']));
  await fine.play('Kb2');
  await fine.shows('reason', 'After Ka8 you are in zugzwang.');
  await fine.button('Take back').click();
  await fine.play(...'Kb1 Kc1 Kd1 Kc2 Kd2 Kc3 Kd3'.split(' '));
  await fine.shows('legend', '1: c4 – b6');
  expect(await axeViolations(visit.page)).toEqual([]);
  await fine.play(...'Ke3 Kf3 Kg3 Kh4 Kh5 Kg5 Kxf5'.split(' '));
  await expect.poll(() => visit.page.locator('#score').textContent()).toBe('3');
  expect(await visit.heard('endgame-error')).toEqual([]);
});

test('a study is read from a URL, and the keyboard reaches its variations and chapters', async () => {
  const visit = await host.visit('<endgame-board></endgame-board>');
  host.site.options.pages = { 'study.pgn': `\ufeff${STUDY.replaceAll('\n', '\r\n')}` };
  await visit.set({ src: 'study.pgn' });
  await visit.shows('headline', 'White mates in');
  expect(await visit.part('lesson').textContent()).toBe(
    'Count first.1.a4!Run.1.a3Too short.1…Kb31…Kb3Or1…Kc32.a52.Ka2?2.a5',
  );
  expect([await visit.line(), await visit.run('board.chapters')]).toEqual(['a4 Kb3 a5', ['The square', 'Défense <b>']]);
  await expect.poll(() => visit.marks()).toEqual(['a8 green', 'a2a4 green', 'c2b3 red']);

  await visit.part('lesson-move').first().focus();
  for (const key of ['ArrowDown', 'Enter']) await visit.page.keyboard.press(key);
  await visit.reaches('a3 Kb3');
  await expect.poll(() => visit.board.getByRole('status').textContent()).toBe('White played a3. Draw. Too short.');
  await visit.page.keyboard.press('Home');
  await visit.type('a4');
  await visit.reaches('a4 Kb3 a5');
  await visit.type('Kd3');
  await visit.shows('lesson', '2.Ka2?1…Kd32.a5');

  await visit.board.getByRole('combobox', { name: 'Chapter' }).focus();
  await visit.page.keyboard.press('ArrowDown');
  await visit.shows('comment', '<img src=x> & more');
  expect(await visit.run('[board.chapter, board.shadowRoot.activeElement.localName]')).toEqual([2, 'select']);
  expect(await visit.board.locator('img, b').count()).toBe(0);
});

test('a Cyrillic file is recognised, and only a board that reads a file downloads the means to', async () => {
  const study = `[FEN "${FENS.race}"] { Пешка проходит в ферзи. } 1. a4 *`;
  const visit = await host.visit(`<endgame-board>${study}</endgame-board>`);
  await visit.shows('lesson', 'Пешка проходит в ферзи.');
  const isDecoder = (path: string) => readFileSync(join(dist, path), 'latin1').includes('recognising');
  expect(host.cdn.requests.filter(isDecoder)).toEqual([]);

  await visit.page.route('**/study.pgn', (route) =>
    route.fulfill({ body: iconv.encode(study.replace('Пешка', 'Она'), 'windows-1251') }),
  );
  await visit.set({ src: 'study.pgn' });
  await visit.shows('lesson', 'Она проходит в ферзи.');
  expect(host.cdn.requests.filter(isDecoder)).toHaveLength(1);
});

test('the opponent follows the author until the pupil finds another good move', async () => {
  const pgn = '1. Rb6 { Waiting. } Kh7 { Forced. } 2. Rc6 Kh8';
  const visit = await host.visit(tag(FENS.cornered, `mode="practice" pgn="${pgn}"`));
  await visit.button('Hint').click();
  await visit.button('Show move').click();
  await visit.shows('feedback', 'Play Rb6.');
  await visit.play('Rb6');
  await visit.shows('comment', 'Waiting.\nForced.');
  await visit.play('Rd6');
  await visit.shows('comment', 'Your move works too.');
  await visit.play('Rh6');
  await expect.poll(() => visit.heard('endgame-done')).toMatchObject([{ success: true, mistakes: 0, chapter: 1 }]);
});

test('in an interactive lesson of Lichess, the opponent may move first', async () => {
  const script = `<script type="application/x-chess-pgn">${STUDY}</script>`;
  const visit = await host.visit(`<endgame-board mode="practice" chapter="2">${script}</endgame-board>`);
  await visit.shows('verdict', 'White to play and winFind the move');
  await visit.shows('comment', '<img src=x> & more\nBlack errs.');
});

test('an author’s move that gives the result away is reported, unless it is shown as wrong', async () => {
  const visit = await host.visit(tag(FENS.race, 'pgn="1. a4 (1. a3?) Kb3 2. Kb1 (2. a5 Kb4 3. Kb2) Kxa4"'));
  await visit.shows('error', 'The lesson’s move 3.Kb2 gives the result away.');
  const errors = await visit.heard('endgame-error');
  expect(errors.map(({ code, message }) => [code, /\d\.\w+/.exec(message)?.[0]])).toEqual([
    ['author-mistake', '2.Kb1'],
    ['author-mistake', '3.Kb2'],
  ]);
});

test('a lesson that cannot be read says why, and its own text is live', async () => {
  const visit = await host.visit(`<endgame-board>[FEN "${FENS.race}"] 1. a4 (1. a5)</endgame-board>`);
  await visit.shows('error', '1. a5 is not a legal move');
  await visit.run(`board.textContent = '[FEN "${FENS.race}"] 1. a4'`);
  await visit.reaches('a4');
  expect(await visit.board.locator('slot:not([name])').count()).toBe(0);
  await visit.set({ chapter: '3' });
  await visit.shows('error', 'There is no chapter 3: the lesson has 1.');
  await visit.set({ chapter: '1', src: 'late.pgn' });
  await visit.shows('error', 'Could not load the lesson late.pgn: the server answered 404.');
  host.site.options.pages = { 'late.pgn': STUDY };
  await visit.button('Try again').click();
  await visit.reaches('a4 Kb3 a5');
});

test('a caption is not taken for a PGN', async () => {
  const visit = await host.visit(`<endgame-board fen="${FENS.race}">1. a4 wins</endgame-board>`);
  await visit.shows('headline', 'White mates in');
  expect([await visit.line(), await visit.board.locator('slot:not([name])').count()]).toEqual(['', 1]);
});

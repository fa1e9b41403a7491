import type { Page } from 'playwright-core';
import { button, headline, region, shows, showsOnceSolved } from './visit.ts';

const solved = (page: Page) => shows(headline(page), /mates in|to play/);

/** Every page of the site, by its address and the steps that fill it. */
export const SCENES: Record<string, { hash: string; fill: (page: Page) => Promise<unknown> }> = {
  explore: { hash: '#/explore', fill: solved },
  'heat-map': {
    hash: '#/explore?fen=8/8/4k3/8/3K4/8/4P3/8_w',
    async fill(page) {
      await solved(page);
      await button(page, 'Heat map').click();
      await shows(region(page, 'Heat map'), 'Results are for');
    },
  },
  share: {
    hash: '#/explore?fen=4k3/8/3K4/8/8/8/8/7R_w',
    async fill(page) {
      await button(page, 'Share').click();
      await page.getByLabel('Best line as PGN').waitFor();
    },
  },
  editor: { hash: '#/explore?edit=1', fill: (page) => shows(page.getByRole('status'), 'Pawn against king') },
  endings: { hash: '#/endings', fill: (page) => region(page, 'Four men').waitFor() },
  ending: { hash: '#/endings/KRvKP?metric=dtm', fill: (page) => region(page, 'Longest positions').waitFor() },
  train: { hash: '#/train', fill: (page) => region(page, 'The course').waitFor() },
  lesson: { hash: '#/train/key-squares', fill: solved },
  'solved-lesson': {
    hash: '#/train/breakthrough-majority',
    fill: (page) => showsOnceSolved(headline(page), 'to play'),
  },
  drill: { hash: '#/train/drill?seed=1', fill: solved },
  'new-list': { hash: '#/train/new-list', fill: (page) => button(page, 'Make the list').waitFor() },
  'list-findings': {
    hash: '#/train/new-list',
    async fill(page) {
      await page.getByLabel('One FEN on each line').fill('4k3/8/3K4/8/8/8/8/7R b\nnonsense');
      await button(page, 'Make the list').click();
      await button(page, 'Go on with 1 position').waitFor();
    },
  },
  list: {
    hash: '#/train/list?name=Tuesday&positions=4k3/8/3K4/8/8/8/8/7R_w%20Mate%0A8/4k3/4P3/3K4/8/8/8/8_b%20Hold',
    fill: (page) => page.getByLabel('Link to share').waitFor(),
  },
  review: { hash: '#/review', fill: (page) => button(page, 'Review').waitFor() },
  reviewed: {
    hash: '#/review',
    async fill(page) {
      await button(page, 'Try an example').click();
      await button(page, 'Get them and review').click();
      await shows(headline(page), 'White wins');
    },
  },
  study: {
    hash: '#/compose',
    async fill(page) {
      await button(page, 'Try an example').click();
      await shows(headline(page), 'White wins');
    },
  },
  zugzwangs: {
    hash: '#/compose/zugzwangs?ending=KRvKB',
    async fill(page) {
      await button(page, 'Find zugzwangs').click();
      await shows(page.getByRole('heading', { level: 2 }), /zugzwangs$/);
    },
  },
  search: { hash: '#/compose/search?ending=KRvK&find=1', fill: (page) => button(page, 'Find up to 1,000').waitFor() },
  export: { hash: '#/compose/export', fill: (page) => button(page, 'Download .npy').waitFor() },
  tables: { hash: '#/tables', fill: (page) => shows(region(page, 'Get tables'), 'tables to get') },
  'not-found': { hash: '#/nowhere', fill: (page) => shows(page.locator('h1'), 'No such page') },
};

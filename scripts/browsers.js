import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const CANDIDATES = {
  chromium: [
    'chromium',
    'chromium-browser',
    'google-chrome',
    'google-chrome-stable',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  ],
  firefox: ['firefox-esr', 'firefox', '/Applications/Firefox.app/Contents/MacOS/firefox'],
};

/**
 * The browser named by $CHROMIUM or $FIREFOX, or else the one that is installed.
 * @param {'chromium' | 'firefox'} browser
 * @returns {string | undefined}
 */
export function findBrowser(browser) {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const paths = CANDIDATES[browser].flatMap((name) =>
    name.startsWith('/') ? name : folders.map((at) => join(at, name)),
  );
  return process.env[browser.toUpperCase()] || paths.find((path) => existsSync(path));
}

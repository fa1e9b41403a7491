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
  shell: ['chromium-headless-shell', 'chrome-headless-shell'],
  firefox: ['firefox-esr', 'firefox', '/Applications/Firefox.app/Contents/MacOS/firefox'],
  webkit: ['WebKitWebDriver'],
};

/**
 * The browser named by $CHROMIUM, $FIREFOX or $WEBKIT, or else the one that is installed.
 * @param {'chromium' | 'shell' | 'firefox' | 'webkit'} browser
 * @returns {string | undefined}
 */
export function findBrowser(browser) {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const paths = CANDIDATES[browser].flatMap((name) =>
    name.startsWith('/') ? name : folders.map((at) => join(at, name)),
  );
  return (
    process.env[browser === 'shell' ? 'CHROMIUM' : browser.toUpperCase()] || paths.find((path) => existsSync(path))
  );
}

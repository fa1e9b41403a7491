import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { vi } from 'vitest';
import { findBrowser } from '../../scripts/browsers.js';

/** WebKitGTK's WebDriver server, or `undefined` where it is not installed. Debian has it as webkit2gtk-driver. */
export const webkitPath = findBrowser('webkit');

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** One WebKit window with empty storage. Playwright drives only its own builds, so this speaks WebDriver directly. */
export async function launchWebKit(env: Record<string, string> = {}) {
  const port = await freePort();
  // WebKitGTK has no headless mode, so it gets a display of its own.
  const driver = spawn('xvfb-run', ['--auto-servernum', webkitPath ?? '', '--host=127.0.0.1', `--port=${port}`], {
    env: { ...process.env, ...env },
    detached: true,
    stdio: 'ignore',
  });
  const stop = () => void process.kill(-Number(driver.pid));

  async function send(method: string, path: string, body?: object) {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebDriver's ${path} failed: ${value.error}. ${value.message}`);
    return value;
  }

  try {
    await vi.waitFor(() => send('GET', 'status'), { timeout: 60_000 });
    const session = `session/${(await send('POST', 'session', { capabilities: {} })).sessionId}`;
    return {
      goto: (url: string) => send('POST', `${session}/url`, { url }),
      evaluate: (expression: string) =>
        send('POST', `${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
      /** Presses the mouse at the first point and releases it at the second. */
      drag(from: { x: number; y: number }, to: { x: number; y: number }) {
        const moveTo = ({ x, y }: typeof from) => ({ type: 'pointerMove', x: Math.round(x), y: Math.round(y) });
        const actions = [
          moveTo(from),
          { type: 'pointerDown', button: 0 },
          moveTo(to),
          { type: 'pointerUp', button: 0 },
        ];
        return send('POST', `${session}/actions`, { actions: [{ type: 'pointer', id: 'mouse', actions }] });
      },
      close: () => send('DELETE', session).finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}

import { signal } from '@preact/signals';
import type { Progress } from 'endgame-tablebase';
import { refreshTables } from '../app/tablebase';
import { messageOf } from '../ui/format';
import { isCancellation, type Watch } from '../ui/task';

/** Work asked for on the Tables page. It goes on while the visitor is on other pages. */
export interface Request {
  id: number;
  label: string;
  progress?: Progress;
  /** Set when it has ended. */
  outcome?: { ok: boolean; text: string };
  cancel: () => void;
}

export const requests = signal<Request[]>([]);

let lastId = 0;

/** `work` resolves to a sentence that says what was done. */
export function request(label: string, work: (watch: Watch) => Promise<string>): void {
  const id = ++lastId;
  const controller = new AbortController();
  const update = (change: Partial<Request>) => {
    requests.value = requests.value.map((other) => (other.id === id ? { ...other, ...change } : other));
  };
  const unfinished = requests.value.filter(({ outcome }) => !outcome);
  requests.value = [...unfinished, { id, label, cancel: () => controller.abort() }];

  work({ signal: controller.signal, onProgress: (progress) => update({ progress }) })
    .finally(refreshTables)
    .then(
      (text) => update({ outcome: { ok: true, text } }),
      (error: unknown) =>
        update({
          outcome: isCancellation(error)
            ? { ok: true, text: `${label}: cancelled. Finished tables are kept.` }
            : { ok: false, text: `${label}: ${messageOf(error)}` },
        }),
    );
}

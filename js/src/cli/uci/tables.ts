// The engine's folder and Syzygy files. Whatever part of them fails is left out, so that the rest goes on working.
import { open } from '../../api/open.js';
import { hasCode, messageOf } from '../../errors.js';
import type { OpenOptions, Tablebase } from '../../node.js';
import { nodePlatform } from '../../platform/node.js';
import { MemoryBackend } from '../../store/memory.js';
import { ignore } from '../../util/async.js';
import { MIB } from '../../util/bytes.js';
import { type AnswerSettings, Answers } from '../answers/answers.js';
import { note } from './output.js';

/** The budget of a store in memory. */
const MOST_BYTES_IN_MEMORY = 512 * MIB;

export type TableSettings = Omit<AnswerSettings, 'note' | 'readers'>;

export class Tables {
  private opening: Promise<Answers> | undefined;
  private usesFolder = true;
  private usesSyzygy = true;
  /** Whether a failure during a search made it do without a whole source. */
  hasShrunk = false;

  constructor(readonly settings: TableSettings) {}

  /** It fails only if nothing can be opened even in memory, and the next call then tries again. */
  open(): Promise<Answers> {
    this.opening ??= this.openStore().then(
      (answers) => this.addSyzygy(answers),
      (error) => {
        this.opening = undefined;
        throw error;
      },
    );
    return this.opening;
  }

  /**
   * Leaves out what may have caused a search to fail, and says whether another try is worth it. A first failure gets
   * one as things stand, since a damaged table is dropped and a dead worker is replaced without our help.
   */
  recoverFrom(error: unknown, isRepeated: boolean): boolean {
    if (hasCode(error, 'invalid-fen', 'illegal-position')) return false;
    if (!isRepeated) return true;
    if (this.usesSyzygy && this.settings.syzygy && (hasCode(error, 'internal') || !this.usesFolder)) {
      this.usesSyzygy = false;
      this.hasShrunk = true;
      note('The Syzygy files are left out for this game.');
    } else if (this.usesFolder) {
      this.usesFolder = false;
      this.hasShrunk = true;
      note('Tables are kept in memory for this game.');
    } else {
      return false;
    }
    void this.close();
    return true;
  }

  async close(): Promise<void> {
    const { opening } = this;
    this.opening = undefined;
    await opening?.then((answers) => answers.close()).catch(ignore);
  }

  private async openStore(): Promise<Answers> {
    const settings = { ...this.settings, syzygy: undefined, readers: 0, note };
    if (this.usesFolder) {
      try {
        return await Answers.open(settings);
      } catch (error) {
        this.usesFolder = false;
        note(`${messageOf(error)} Tables are kept in memory instead.`);
      }
    }
    const memory = new MemoryBackend();
    const inMemory = (options: OpenOptions): Promise<Tablebase> => open(nodePlatform, async () => memory, options);
    const budgetBytes = Math.min(settings.budgetBytes, MOST_BYTES_IN_MEMORY);
    return Answers.open({ ...settings, dir: undefined, budgetBytes }, inMemory);
  }

  /** The folders are added one by one, so that one that is absent costs no other. */
  private async addSyzygy(answers: Answers): Promise<Answers> {
    for (const folder of (this.usesSyzygy && this.settings.syzygy) || []) {
      await answers.tablebase.addSyzygy(folder).catch((error) => note(messageOf(error)));
    }
    return answers;
  }
}

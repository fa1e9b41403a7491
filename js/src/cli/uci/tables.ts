// The engine's folder and Syzygy files. Whatever part of them fails is left out, so that the rest goes on working.
import { basename } from 'node:path';
import { open } from '../../api/open.js';
import { hasCode, messageOf } from '../../errors.js';
import type { OpenOptions, Tablebase } from '../../node.js';
import { nodePlatform, syzygyPathsAt } from '../../platform/node.js';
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
  /** The Syzygy files in use, once they have been looked for. */
  private syzygy: string[] | undefined;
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
    if (hasCode(error, 'invalid-fen', 'illegal-position', 'too-many-men')) return false;
    const files = this.syzygy ?? [];
    const message = messageOf(error).toLowerCase();
    const damaged = files.findLast((path) => message.includes(` ${basename(path).toLowerCase()} `));
    if (damaged) {
      this.syzygy = files.filter((path) => path !== damaged);
      note(`${damaged} is left out.`);
    } else if (!isRepeated) {
      return true;
    } else if (files.length > 0 && (hasCode(error, 'internal') || !this.usesFolder)) {
      this.syzygy = [];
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
    const settings = { ...this.settings, syzygy: undefined, readers: 1, note };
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

  /** The files are added one by one, so that each bad one is named and costs no other. */
  private async addSyzygy(answers: Answers): Promise<Answers> {
    const added: string[] = [];
    for (const path of this.syzygy ?? (await this.findSyzygy())) {
      try {
        await answers.addSyzygy(path);
        added.push(path);
      } catch (error) {
        note(`${messageOf(error)} It is left out.`);
      }
    }
    this.syzygy = added;
    return answers;
  }

  private async findSyzygy(): Promise<string[]> {
    const found = new Set<string>();
    for (const folder of this.settings.syzygy ?? []) {
      const paths = await syzygyPathsAt(folder).catch((error) => note(messageOf(error)));
      if (paths?.length === 0) note(`${folder} holds no Syzygy files.`);
      for (const path of paths ?? []) found.add(path);
    }
    return [...found];
  }
}

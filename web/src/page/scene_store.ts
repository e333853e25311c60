// The scenes that the user has changed, kept in this browser. Only an edit writes here, and only to its own entry.
// A scene's files have an entry of their own, so that a keystroke does not write them again, and so that its code is
// kept even where they find no room.
import { asHandout, type Handout } from "./handout";
import { asRun, isRecord, sameTexts, type Run } from "./run";

const PREFIX = "throng.work.";
const FILES_PREFIX = "throng.files.";

export interface Work {
  id: string;
  /** New with each save, so that a tab can tell when another has saved since. */
  revision: string;
  saved: number;
  run: Run;
  handout?: Handout;
}

const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36) ?? "";

export class SceneStore {
  /** A function, because merely naming localStorage throws where it is forbidden. */
  constructor(readonly storage: () => Storage) {}

  find(id: string): Work | undefined {
    const stored = this.read(PREFIX + id);
    if (!stored || !isRecord(stored.run)) return undefined;
    const run = asRun({ ...stored.run, files: this.read(FILES_PREFIX + id) }) ?? asRun(stored.run);
    const handout = asHandout(stored.handout);
    return (
      run && { id, revision: String(stored.revision), saved: Number(stored.saved), run, ...(handout && { handout }) }
    );
  }

  has(id: string): boolean {
    return this.read(PREFIX + id) !== undefined;
  }

  /** The latest first. */
  all(): Work[] {
    try {
      const ids = Object.keys(this.storage()).filter((key) => key.startsWith(PREFIX));
      return ids.flatMap((key) => this.find(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.saved - a.saved);
    } catch {
      return [];
    }
  }

  /** The latest with the same name and code, and with the same files if `run` has any. */
  findSame({ name, source, files }: Run): Work | undefined {
    return this.all().find(
      ({ run }) => run.name === name && run.source === source && (!files || sameTexts(run.files, files)),
    );
  }

  /**
   * Replaces `earlier`, unless another tab has changed that since: then both are kept. Throws if the code finds no room.
   * If only the files find none, the work that it gives is without them.
   */
  save({ files, ...run }: Run, handout?: Handout, earlier?: Work, saved = Date.now()): Work {
    const replaces = earlier && this.read(PREFIX + earlier.id)?.revision === earlier.revision;
    const work = { id: replaces ? earlier.id : newId(), revision: newId(), saved, run, handout };
    this.storage().setItem(PREFIX + work.id, JSON.stringify(work));
    if (!files) this.storage().removeItem(FILES_PREFIX + work.id);
    const keptAlready = replaces && earlier.run.files === files;
    try {
      if (files && !keptAlready) this.storage().setItem(FILES_PREFIX + work.id, JSON.stringify(files));
    } catch {
      return work;
    }
    return { ...work, run: { ...run, files } };
  }

  remove(id: string): void {
    for (const prefix of [PREFIX, FILES_PREFIX]) this.storage().removeItem(prefix + id);
  }

  private read(key: string): Record<string, unknown> | undefined {
    try {
      const stored: unknown = JSON.parse(this.storage().getItem(key) ?? "null");
      return isRecord(stored) ? stored : undefined;
    } catch {
      return undefined;
    }
  }
}

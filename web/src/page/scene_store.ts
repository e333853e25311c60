// The scenes that the user has changed, kept in this browser. Only an edit writes here, and only to its own entry.
import { asRun, isRecord, type Run } from "./run";

const PREFIX = "throng.work.";

export interface Work {
  id: string;
  /** New with each save, so that a tab can tell when another has saved since. */
  revision: string;
  saved: number;
  run: Run;
}

const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36) ?? "";

export class SceneStore {
  /** A function, because merely naming localStorage throws where it is forbidden. */
  constructor(private readonly storage: () => Storage) {}

  find(id: string): Work | undefined {
    try {
      const stored: unknown = JSON.parse(this.storage().getItem(PREFIX + id) ?? "null");
      if (!isRecord(stored)) return undefined;
      const run = asRun(stored.run);
      return run && { id, revision: String(stored.revision), saved: Number(stored.saved), run };
    } catch {
      return undefined;
    }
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

  /** Replaces `earlier`, unless another tab has changed that since: then both are kept. Throws if there is no room. */
  save(run: Run, earlier?: Work): Work {
    const id = earlier && this.find(earlier.id)?.revision === earlier.revision ? earlier.id : newId();
    const work = { id, revision: newId(), saved: Date.now(), run };
    this.storage().setItem(PREFIX + id, JSON.stringify(work));
    return work;
  }

  remove(id: string): void {
    this.storage().removeItem(PREFIX + id);
  }
}

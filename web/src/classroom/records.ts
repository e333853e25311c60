// The runs, plots and experiments of each worksheet, as scripts/ui/page/records.lua hands them over.
// They are kept in IndexedDB, so that pictures never take the room that answers and My scenes need.
import { createStore, del, get, update } from "idb-keyval";

/** A Lua list of lists. */
export type Rows = Record<string, Record<string, string | number>>;

/** Pictures are PNG files, in hexadecimal. */
export interface ExperimentRecord {
  about: string;
  rows: Rows;
  picture?: string;
}

export interface SceneRecord {
  scene: string;
  /** Only the interface can read `history`. */
  runs?: { title: string; source: string; rows: Rows; history: string };
  plots?: string;
  experiments: ExperimentRecord[];
}

export type RecordNews = { kind: "record"; sheet: string; experiment?: ExperimentRecord } & Omit<
  SceneRecord,
  "experiments"
>;

export type RecordRequest =
  { kind: "worksheet"; sheet?: string; histories: Record<string, string> } | { kind: "keep_records" };

const EXPERIMENTS_KEPT = 8;

function withNews(records: SceneRecord[], { scene, runs, plots, experiment }: RecordNews): SceneRecord[] {
  const old = records.find((record) => record.scene === scene);
  const others = old?.experiments.filter(({ picture }) => picture !== experiment?.picture) ?? [];
  const experiments = [...others, ...(experiment ? [experiment] : [])].slice(-EXPERIMENTS_KEPT);
  const record = { scene, runs: runs ?? old?.runs, plots: plots ?? old?.plots, experiments };
  return old ? records.map((other) => (other === old ? record : other)) : [...records, record];
}

export class Records {
  /** Handing in works from these, with or without storage. */
  private readonly sheets = new Map<string, SceneRecord[]>();
  private store?: ReturnType<typeof createStore>;

  constructor(private readonly failed: () => void) {}

  of(sheet: string): SceneRecord[] {
    return this.sheets.get(sheet) ?? [];
  }

  async load(sheet: string): Promise<SceneRecord[]> {
    const stored = await this.attempt((store) => get<SceneRecord[]>(sheet, store));
    if (stored) this.sheets.set(sheet, stored);
    return this.of(sheet);
  }

  take(news: RecordNews): void {
    this.sheets.set(news.sheet, withNews(this.of(news.sheet), news));
    void this.attempt((store) => update<SceneRecord[]>(news.sheet, (old = []) => withNews(old, news), store));
  }

  clear(sheet: string): void {
    this.sheets.delete(sheet);
    void this.attempt((store) => del(sheet, store));
  }

  private async attempt<Result>(work: (store: ReturnType<typeof createStore>) => Promise<Result>) {
    try {
      return await work((this.store ??= createStore("throng-worksheets", "records")));
    } catch {
      this.failed();
      return undefined;
    }
  }
}

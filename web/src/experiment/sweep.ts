// `throng sweep` on workers. The engine makes the plan, the outcomes, the records and the table, as on the desktop.
// This only hands out the runs.
import { Instance, type Bytes, type Folder } from "../engine/instance";
import type { Program } from "../engine/program";
import { Runner } from "./runner";
import { bytesOf, planOf, type RunOrder } from "./runs";

const TABLE = "/tmp/runs.csv";

/** One core is left for the page, and each worker has a memory of its own. */
const WORKERS = Math.min(Math.max(navigator.hardwareConcurrency - 1, 2), 8);

export class Sweep {
  private runners: Runner[] = [];

  private constructor(
    private readonly program: Program,
    private readonly instance: Instance,
    private readonly words: string[],
    private readonly files: Folder,
  ) {}

  /** Gives nothing if the command is refused. A record then says why. */
  static async plan(program: Program, given: string[], files: Folder, print: (record: string) => void) {
    const instance = await Instance.start(program.module, { print });
    const words = [...given, `--out=${TABLE}`];
    instance.putFiles(files);
    return planOf(instance, words) === 0 ? new Sweep(program, instance, words, files) : undefined;
  }

  /** Does the runs that are not done yet, until it is stopped. */
  async work(): Promise<void> {
    const { engine } = this.instance;
    const [runs, limit] = [engine._web_sweep_runs(), engine._web_sweep_time_limit()];
    const hire = () => new Runner(this.program, this.words, this.files, limit);
    const first = hire();
    const runners = (this.runners = [first, ...Array.from({ length: Math.min(WORKERS, runs) - 1 }, hire)]);
    let next = 0;
    const keepBusy = async (runner: Runner) => {
      while (next < runs && runners === this.runners) {
        const run = next++;
        if (engine._web_sweep_has(run)) continue;
        const outcome = await this.outcomeOf(runner, { run, loadOnly: false });
        if (outcome) this.instance.check(engine._web_sweep_add(this.instance.packet(outcome)));
      }
    };
    try {
      engine._web_sweep_doubts();
      if ((await this.rehearse(first)) && engine._web_sweep_begin() === 0) await Promise.all(runners.map(keepBusy));
    } finally {
      if (runners === this.runners) this.stop();
    }
  }

  stop(): void {
    for (const runner of this.runners) runner.end();
    this.runners = [];
  }

  table(): Bytes {
    this.instance.check(this.instance.engine._web_sweep_save());
    return this.instance.engine.FS.readFile(TABLE);
  }

  private async rehearse(runner: Runner): Promise<boolean> {
    const { engine } = this.instance;
    for (let run; (run = engine._web_sweep_rehearsal()) >= 0;) {
      const outcome = await this.outcomeOf(runner, { run, loadOnly: true });
      if (!outcome || engine._web_sweep_rehearsed(this.instance.packet(outcome)) !== 0) return false;
    }
    return true;
  }

  private async outcomeOf(runner: Runner, order: RunOrder): Promise<Bytes | undefined> {
    const ending = await runner.carryOut(order);
    const { instance } = this;
    if ("cancelled" in ending) return undefined;
    if ("ran" in ending) return ending.ran;
    if ("hungAt" in ending) return bytesOf(instance, instance.engine._web_sweep_timeout(order.run, ending.hungAt));
    const reason = instance.packet(`the run's worker ended early: ${ending.crash}`);
    return bytesOf(instance, instance.engine._web_sweep_crash(order.run, ending.step, reason));
  }
}

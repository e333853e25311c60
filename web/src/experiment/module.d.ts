// What engine/web/sweep.c adds to the engine.
declare module "throng-module" {
  /** The address of what came of a run, or 0 for want of memory. It lasts until the next. */
  export type RunOutcome = number;

  export interface Engine {
    _web_sweep_open(words: Packet): Status;
    _web_sweep_runs(): number;
    _web_sweep_time_limit(): number;
    _web_sweep_run(run: number, loadOnly: boolean): RunOutcome;
    _web_sweep_timeout(run: number, step: number): RunOutcome;
    _web_sweep_crash(run: number, step: number, reason: Packet): RunOutcome;
    _web_outcome_size(outcome: RunOutcome): number;
    _web_sweep_doubts(): void;
    _web_sweep_rehearsal(): number;
    _web_sweep_rehearsed(outcome: Packet): Status;
    _web_sweep_begin(): Status;
    _web_sweep_has(run: number): number;
    _web_sweep_add(outcome: Packet): Status;
    _web_sweep_save(): Status;
  }

  export interface Imports {
    pulse?(step: number): void;
  }
}

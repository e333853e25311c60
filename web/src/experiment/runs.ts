// A sweep's runs, in a worker: orders come in, and pulses and outcomes go out.
import type { RunOutcome } from "throng-module";
import { Instance, type Bytes, type Folder } from "../engine/instance";

export interface RunOrder {
  run: number;
  /** To learn whether the scene takes the run's settings. */
  loadOnly: boolean;
}

export type RunAnswer = { pulse: number } | { ran: Bytes };

/** After these steps, a run tells of one step in a millisecond at most, so that a quick one cannot flood the page. */
const STEPS_ALL_TOLD = 1000;

export const planOf = (instance: Instance, words: string[]) =>
  instance.engine._web_sweep_open(instance.packet(["throng", ...words, ""].join("\0")));

export function bytesOf(instance: Instance, outcome: RunOutcome): Bytes {
  if (!outcome) throw new Error("There is not enough memory.");
  return instance.bytes(outcome, instance.engine._web_outcome_size(outcome));
}

export async function serveRuns(module: WebAssembly.Module, folder: Folder, words: string[]) {
  const answer = (answer: RunAnswer) => postMessage(answer);
  let told = { step: -1, at: 0 };
  function pulse(step: number): void {
    const at = performance.now();
    if (at - told.at < 1 && (step === told.step || step > STEPS_ALL_TOLD)) return;
    told = { step, at };
    answer({ pulse: step });
  }
  const instance = await Instance.start(module, { page: { pulse }, print: () => undefined, printErr: () => undefined });
  instance.putFiles(folder);
  instance.check(planOf(instance, words));
  return ({ run, loadOnly }: RunOrder) => {
    pulse(0);
    answer({ ran: bytesOf(instance, instance.engine._web_sweep_run(run, loadOnly)) });
  };
}

// The page's end of one worker that does runs. A run that hangs or crashes costs that worker, and the next gets a new one.
import type { Bytes, Folder } from "../engine/instance";
import type { Program } from "../engine/program";
import type { RunOrder } from "./runs";

export type Ending = { ran: Bytes } | { hungAt: number } | { crash: string; step: number } | { cancelled: true };

/** Silence is counted in ticks, and not by the clock, so that a laptop's sleep is not taken for an endless loop. */
const TICK = 0.25;

export class Runner {
  private worker?: Worker;
  private step = 0;
  private silence = 0;
  private finish?: (ending: Ending) => void;

  constructor(
    private readonly program: Program,
    private readonly words: string[],
    private readonly files: Folder,
    private readonly timeLimit: number,
  ) {}

  carryOut(order: RunOrder): Promise<Ending> {
    [this.step, this.silence] = [0, 0];
    return new Promise((resolve) => {
      const watch = setInterval(() => {
        if ((this.silence += TICK) > this.timeLimit) this.end({ hungAt: this.step });
      }, TICK * 1000);
      this.finish = (ending) => {
        clearInterval(watch);
        resolve(ending);
      };
      (this.worker ??= this.startWorker()).postMessage(order);
    });
  }

  end(ending: Ending = { cancelled: true }): void {
    if (this.worker) this.worker.onmessage = this.worker.onerror = null;
    this.worker?.terminate();
    this.worker = undefined;
    this.finish?.(ending);
  }

  private startWorker(): Worker {
    return this.program.startWorker({ job: "sweep", words: this.words, files: this.files }, (answer) => {
      if ("pulse" in answer) [this.step, this.silence] = [answer.pulse, 0];
      else if ("ran" in answer) this.finish?.(answer);
      else if ("crash" in answer) this.end({ crash: answer.crash, step: this.step });
    });
  }
}

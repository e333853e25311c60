// The page's end of the wire to the scene's worker.
import type { Bytes, Folder } from "./instance";
import type { Program } from "./program";
import type { Delivery } from "./simulate";

export interface SimulationListener {
  frameCame(): void;
  crashed(reason: string): void;
}

export class Simulation {
  private worker?: Worker;
  private folder?: Folder;
  private commands: Bytes[] = [];
  private frames: Bytes[] = [];

  constructor(
    private readonly program: Program,
    private readonly listener: SimulationListener,
  ) {}

  /** Ends the scene, however busy it is. The next command starts another worker. */
  renew(): void {
    if (this.worker) this.worker.onmessage = this.worker.onerror = null;
    this.worker?.terminate();
    this.worker = undefined;
    this.commands = [];
    this.frames = [];
  }

  /** The commands of one turn of the interface travel together. */
  send(command: Bytes): void {
    if (this.commands.push(command) === 1) queueMicrotask(() => this.flush());
  }

  receive(): Bytes | undefined {
    return this.frames.shift();
  }

  private flush(): void {
    if (this.commands.length === 0) return;
    const { folder } = this.program;
    const isChanged = this.worker && folder !== this.folder;
    this.folder = folder;
    this.worker ??= this.start();
    this.worker.postMessage({
      commands: this.commands.splice(0),
      folder: isChanged ? folder : undefined,
    } satisfies Delivery);
  }

  private start(): Worker {
    this.program.changes = [];
    return this.program.startWorker({ job: "simulate" }, (answer) => {
      if ("crash" in answer) this.listener.crashed(answer.crash);
      if ("change" in answer) this.program.changes.push(answer.change);
      if (!("frame" in answer)) return;
      this.frames.push(answer.frame);
      this.listener.frameCame();
    });
  }
}

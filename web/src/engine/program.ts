// The engine as the page holds it. Once it is fetched, starting a worker needs no network.
import type { Outcome } from "./command";
import type { Failure, Folder } from "./instance";
import type { Change, Replay } from "./replay";
import type { Answer, Job, Order } from "./worker";

declare const ENGINE_FILE: string, WORKER_SCRIPT: string;

async function fetchBytes(file: string): Promise<ArrayBuffer> {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`The server has no file ${file} (status ${response.status}).`);
  return response.arrayBuffer();
}

export class Program {
  /** The files beside the open scene, which every worker gets. Replace it, and never change it. */
  folder: Folder = {};
  /** What has changed the latest watched run. */
  changes: Change[] = [];

  private constructor(
    readonly module: WebAssembly.Module,
    private readonly workerAddress: string,
  ) {}

  // Compiling while streaming would need a content type that many servers do not know.
  static async fetch(): Promise<Program> {
    const [engine, worker] = await Promise.all([fetchBytes(ENGINE_FILE), fetchBytes(WORKER_SCRIPT)]);
    const script = new Blob([worker], { type: "text/javascript" });
    return new Program(await WebAssembly.compile(engine), URL.createObjectURL(script));
  }

  startWorker(job: Job, hear: (answer: Answer) => void): Worker {
    const worker = new Worker(this.workerAddress);
    worker.onmessage = ({ data }: MessageEvent<Answer>) => hear(data);
    worker.onerror = (event) => hear({ crash: event.message || "the worker could not start" });
    worker.postMessage({ ...job, module: this.module, folder: this.folder } satisfies Order);
    return worker;
  }

  /** Like `throng WORDS` in the scene's folder, with these files too. It is given up after `patience` milliseconds. */
  async command(words: string[], files: Folder = {}, patience?: number): Promise<Outcome> {
    const answer = await this.ask({ job: "command", words, files }, patience);
    if (!("outcome" in answer)) throw new Error("a command gave no outcome");
    return answer.outcome;
  }

  /** Makes the latest watched run again, and gives the call that passed the time limit, if one did. */
  async replay(plan: Replay, patience: number): Promise<Failure | undefined> {
    const answer = await this.ask({ job: "replay", changes: this.changes, plan }, patience);
    return "replayed" in answer ? answer.replayed : undefined;
  }

  private ask(job: Job, patience?: number): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (patience)
        setTimeout(() => {
          worker.terminate();
          reject(new Error("the command took too long"));
        }, patience);
      const worker = this.startWorker(job, (answer) => {
        worker.terminate();
        if ("crash" in answer) reject(new Error(answer.crash));
        else resolve(answer);
      });
    });
  }
}

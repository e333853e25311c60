// The engine as the page holds it. Once it is fetched, starting a worker needs no network.
import type { Outcome } from "./command";
import type { Folder } from "./instance";
import type { Answer, Order } from "./worker";

declare const ENGINE_FILE: string, WORKER_SCRIPT: string;

async function fetchBytes(file: string): Promise<ArrayBuffer> {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`The server has no file ${file} (status ${response.status}).`);
  return response.arrayBuffer();
}

export class Program {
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

  startWorker(order: Order, hear: (answer: Answer) => void): Worker {
    const worker = new Worker(this.workerAddress);
    worker.onmessage = ({ data }: MessageEvent<Answer>) => hear(data);
    worker.onerror = (event) => hear({ crash: event.message || "the worker could not start" });
    worker.postMessage(order);
    return worker;
  }

  /** Like `throng WORDS` in a folder that holds these files. It is given up after `patience` milliseconds. */
  command(words: string[], files: Folder = {}, patience?: number): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      if (patience)
        setTimeout(() => {
          worker.terminate();
          reject(new Error("the command took too long"));
        }, patience);
      const worker = this.startWorker({ job: "command", module: this.module, words, files }, (answer) => {
        worker.terminate();
        if ("outcome" in answer) resolve(answer.outcome);
        else reject(new Error("crash" in answer ? answer.crash : "a command has no frames"));
      });
    });
  }
}

// A worker's entry. Its first message says what it is for, and it does that until the page ends it.
import { runCommand, type Outcome } from "./command";
import type { Bytes, Folder } from "./instance";
import { simulate } from "./simulate";

export type Order = { module: WebAssembly.Module } & (
  { job: "command"; words: string[]; files: Folder } | { job: "simulate" }
);

export type Answer = { outcome: Outcome } | { frame: Bytes } | { crash: string };

function fail(error: unknown): void {
  postMessage({ crash: error instanceof Error ? error.message : String(error) } satisfies Answer);
  close();
}

onmessage = ({ data: order }: MessageEvent<Order>) => {
  if (order.job === "command") {
    runCommand(order.module, order.words, order.files).then(
      (outcome) => postMessage({ outcome } satisfies Answer),
      fail,
    );
    return;
  }
  const started = simulate(order.module, fail);
  started.catch(fail);
  onmessage = ({ data: commands }: MessageEvent<Bytes[]>) => started.then((apply) => apply(commands)).catch(fail);
};

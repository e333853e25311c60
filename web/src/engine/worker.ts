// A worker's entry. Its first message says what it is for, and it does that until the page ends it.
import { serveRuns, type RunAnswer, type RunOrder } from "../experiment/runs";
import { runCommand, type Outcome } from "./command";
import type { Bytes, Failure, Folder } from "./instance";
import { replay, type Change, type Replay } from "./replay";
import { simulate, type Delivery } from "./simulate";

/** `folder` has the files beside the open scene. */
export type Order = { module: WebAssembly.Module; folder: Folder } & Job;

export type Job =
  | { job: "command"; words: string[]; files: Folder }
  | { job: "replay"; changes: Change[]; plan: Replay }
  | { job: "sweep"; words: string[]; files: Folder }
  | { job: "simulate" };

export type Answer =
  | { outcome: Outcome }
  | { frame: Bytes }
  | { change: Change }
  | { replayed: Failure | undefined }
  | RunAnswer
  | { crash: string };

const answer = (answer: Answer) => postMessage(answer);

function fail(error: unknown): void {
  answer({ crash: error instanceof Error ? error.message : String(error) });
  close();
}

onmessage = ({ data: order }: MessageEvent<Order>) => {
  const { module, folder } = order;
  if (order.job === "command")
    runCommand(module, order.words, order.files, folder).then((outcome) => answer({ outcome }), fail);
  else if (order.job === "replay")
    replay(module, folder, order.changes, order.plan).then((replayed) => answer({ replayed }), fail);
  else if (order.job === "sweep") {
    const started = serveRuns(module, order.files, order.words);
    onmessage = ({ data }: MessageEvent<RunOrder>) => started.then((carryOut) => carryOut(data)).catch(fail);
  } else {
    const started = simulate(module, folder, fail);
    started.catch(fail);
    onmessage = ({ data }: MessageEvent<Delivery>) => started.then((take) => take(data)).catch(fail);
  }
};

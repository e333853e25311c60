// A watched run once more, with a time limit. Call it in a worker.
import { Instance, type Bytes, type Failure, type Folder } from "./instance";
import { SCENE_FOLDER } from "./simulate";

/** A command that changed the run, and the step at which it did. */
export interface Change {
  step: number;
  command: Bytes;
}

export interface Replay {
  /** The last step that was seen, and how many more to try. */
  steps: number;
  beyond: number;
  /** For each call into the scene. */
  seconds: number;
}

/** Gives the call that passed the limit, if one did. */
export async function replay(
  module: WebAssembly.Module,
  folder: Folder,
  changes: Change[],
  { steps, beyond, seconds }: Replay,
): Promise<Failure | undefined> {
  const instance = await Instance.start(module, {});
  const { engine } = instance;
  engine.FS.chdir(SCENE_FOLDER);
  instance.putFiles(folder);
  instance.check(engine._web_replay_open(seconds));
  const hung =
    changes.some(
      ({ step, command }) =>
        engine._web_replay_reach(step, false) || engine._web_replay_apply(instance.packet(command)),
    ) ||
    engine._web_replay_reach(steps, false) ||
    engine._web_replay_reach(Math.max(steps, changes[changes.length - 1]?.step ?? 0) + beyond, true);
  return hung ? instance.diagnostic() : undefined;
}

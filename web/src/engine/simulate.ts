// A watched scene in its worker: commands come in, and frames go out.
import { Instance, type Bytes, type Folder } from "./instance";

/** How long it may step before it looks for commands, in milliseconds. */
const SLICE = 6;

/** The view opens snapshots from here, and the engine looks for a scene's files beside its snapshot. */
export const SCENE_FOLDER = "/tmp";

/** `folder` comes only when it has changed. */
export interface Delivery {
  commands: Bytes[];
  folder?: Folder;
}

export async function simulate(module: WebAssembly.Module, first: Folder, fail: (error: unknown) => void) {
  const instance: Instance = await Instance.start(module, {
    page: {
      send: (address, size) => {
        const frame = instance.bytes(address, size);
        postMessage({ frame }, { transfer: [frame.buffer] });
      },
    },
  });
  const { engine } = instance;
  engine.FS.chdir(SCENE_FOLDER);
  instance.putFiles(first);
  instance.check(engine._web_simulation_open());

  // A timer of no delay really waits 4 ms, but a message to oneself does not.
  const { port1: soon, port2: awaited } = new MessageChannel();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let queued = false;

  function advanceIn(seconds: number): void {
    clearTimeout(timer);
    if (queued || seconds === Infinity) return;
    queued = seconds === 0;
    if (queued) soon.postMessage(null);
    else timer = setTimeout(advance, Math.ceil(seconds * 1000));
  }

  function advance(): void {
    queued = false;
    try {
      let rest = 0;
      for (const until = performance.now() + SLICE; rest === 0 && performance.now() < until;)
        rest = engine._web_simulation_advance();
      advanceIn(rest);
    } catch (error) {
      fail(error);
    }
  }
  awaited.onmessage = advance;

  return ({ commands, folder }: Delivery) => {
    if (folder) {
      instance.takeFiles();
      instance.putFiles(folder);
    }
    for (const command of commands) {
      const packet = instance.packet(command);
      // Told first, because it may be the one that never returns.
      const step = engine._web_simulation_step_of(packet);
      if (step >= 0) postMessage({ change: { step, command } }, { transfer: [command.buffer] });
      engine._web_simulation_apply(packet);
    }
    advanceIn(0);
  };
}

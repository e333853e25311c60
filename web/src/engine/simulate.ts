// A watched scene in its worker: commands come in, and frames go out.
import { Instance, type Bytes } from "./instance";

/** How long it may step before it looks for commands, in milliseconds. */
const SLICE = 6;

export async function simulate(module: WebAssembly.Module, fail: (error: unknown) => void) {
  const instance: Instance = await Instance.start(module, {
    page: {
      send: (address, size) => {
        const frame = instance.bytes(address, size);
        postMessage({ frame }, { transfer: [frame.buffer] });
      },
    },
  });
  const { engine } = instance;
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

  return (commands: Bytes[]) => {
    for (const command of commands) engine._web_simulation_apply(instance.packet(command));
    advanceIn(0);
  };
}

// Runs the desktop's command line, such as `run flock --json`, on files held in memory. Call it in a worker.
import { Instance, type Failure, type Folder } from "./instance";

export interface Outcome {
  status: number;
  out: string;
  err: string;
  files: Folder;
  /** Why it failed, if it did. */
  failure?: Failure;
}

/** The outcome's files leave out those that were only in `folder`. */
export async function runCommand(
  module: WebAssembly.Module,
  words: string[],
  given: Folder,
  folder: Folder,
): Promise<Outcome> {
  const printed = { out: "", err: "" };
  const instance = await Instance.start(module, {
    print: (line) => (printed.out += `${line}\n`),
    printErr: (line) => (printed.err += `${line}\n`),
  });
  // An empty file only stands in for the open scene, and must not be taken for the built-in one of its name.
  const beside = Object.fromEntries(
    Object.entries(folder).filter(([path, data]) => data.length > 0 || !path.endsWith(".lua")),
  );
  instance.putFiles({ ...beside, ...given });
  const status = instance.engine.callMain(words) ?? 1;
  const failure = status === 0 ? {} : { failure: instance.diagnostic() };
  const files = Object.entries(instance.takeFiles()).filter(([path]) => path in given || !(path in beside));
  return { status, ...printed, files: Object.fromEntries(files), ...failure };
}

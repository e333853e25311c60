// Runs the desktop's command line, such as `run flock --json`, on files held in memory. Call it in a worker.
import { Instance, type Folder } from "./instance";

export interface Outcome {
  status: number;
  out: string;
  err: string;
  files: Folder;
  /** Why it failed, if it did. The codes are in engine/base/sentences.c, and a line of 0 is the whole file. */
  failure?: { code: string; file: string; line: number };
}

export async function runCommand(module: WebAssembly.Module, words: string[], files: Folder): Promise<Outcome> {
  const printed = { out: "", err: "" };
  const instance = await Instance.start(module, {
    print: (line) => (printed.out += `${line}\n`),
    printErr: (line) => (printed.err += `${line}\n`),
  });
  for (const [name, data] of Object.entries(files)) instance.engine.FS.writeFile(name, data);
  const status = instance.engine.callMain(words) ?? 1;
  const { engine } = instance;
  const failure = {
    code: instance.text(engine._web_failure_code()),
    file: instance.text(engine._web_failure_file()),
    line: engine._web_failure_line(),
  };
  return { status, ...printed, files: instance.takeFiles(), ...(status === 0 ? {} : { failure }) };
}

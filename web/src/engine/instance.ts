// An instance of the engine, with a memory and files of its own, from the module that the page compiled.
import create, { type Engine, type Packet, type Settings, type Status, type Text } from "throng-module";

export type Bytes = Uint8Array<ArrayBuffer>;
export type Folder = Record<string, Bytes>;

/** The codes are in engine/base/sentences.c, and a line of 0 is the whole file. */
export interface Failure {
  code: string;
  file: string;
  line: number;
}

/** Where the engine saves, as the desktop does in the current folder. */
const CURRENT_FOLDER = "/folder";

export interface Setup extends Pick<Settings, "page" | "print" | "printErr"> {
  environment?: Record<string, string>;
}

export class Instance {
  private constructor(readonly engine: Engine) {
    engine.FS.mkdirTree(CURRENT_FOLDER);
    engine.FS.chdir(CURRENT_FOLDER);
  }

  static start(module: WebAssembly.Module, { environment, ...settings }: Setup): Promise<Instance> {
    return new Promise<Engine>((resolve, reject) => {
      const instantiateWasm: Settings["instantiateWasm"] = (imports, done) => {
        WebAssembly.instantiate(module, imports).then(done).catch(reject);
        return {};
      };
      const preRun = [(engine: Engine) => void Object.assign(engine.ENV, environment)];
      create({ ...settings, instantiateWasm, preRun }).then(resolve, reject);
    }).then((engine) => new Instance(engine));
  }

  packet(data: Uint8Array | string): Packet {
    const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
    const packet = this.engine._web_packet_new(bytes.length);
    if (!packet) throw new Error("There is not enough memory.");
    this.engine.HEAPU8.set(bytes, this.engine._web_packet_bytes(packet));
    return packet;
  }

  bytes(address: number, size: number): Bytes {
    return this.engine.HEAPU8.slice(address, address + size);
  }

  text(address: Text, size = this.engine.HEAPU8.indexOf(0, address) - address): string {
    return new TextDecoder().decode(this.bytes(address, size));
  }

  failure(): Error {
    return new Error(this.text(this.engine._web_failure()));
  }

  diagnostic(): Failure {
    const { engine } = this;
    const [code, file] = [this.text(engine._web_failure_code()), this.text(engine._web_failure_file())];
    return { code, file, line: engine._web_failure_line() };
  }

  check(status: Status | undefined): void {
    if (status !== 0) throw this.failure();
  }

  /** Writes these into the current folder, and below. */
  putFiles(files: Folder): void {
    for (const [path, data] of Object.entries(files)) {
      if (path.includes("/"))
        this.engine.FS.mkdirTree(`${this.engine.FS.cwd()}/${path.slice(0, path.lastIndexOf("/"))}`);
      this.engine.FS.writeFile(path, data);
    }
  }

  /** Moves every file out of the current folder, and out of those below. */
  takeFiles(prefix = ""): Folder {
    const { FS } = this.engine;
    const names = FS.readdir(`./${prefix}`).filter((name) => name !== "." && name !== "..");
    const files: Folder = {};
    for (const path of names.map((name) => prefix + name)) {
      if (FS.isDir(FS.stat(path).mode)) {
        Object.assign(files, this.takeFiles(`${path}/`));
        FS.rmdir(path);
      } else {
        files[path] = FS.readFile(path);
        FS.unlink(path);
      }
    }
    return files;
  }
}

// What Emscripten makes of the engine. The functions named _web_ are in engine/web/.
declare module "throng-module" {
  /** Addresses in the engine's memory. A packet that is passed to the engine becomes the engine's. */
  export type Packet = number;
  export type Text = number;
  /** 0 if all went well. Otherwise _web_failure says why not. */
  export type Status = number;

  export interface Engine {
    HEAPU8: Uint8Array<ArrayBuffer>;
    FS: {
      writeFile(path: string, data: Uint8Array | string): void;
      readFile(path: string): Uint8Array<ArrayBuffer>;
      readdir(path: string): string[];
      mkdirTree(path: string): void;
      cwd(): string;
      chdir(path: string): void;
      stat(path: string): { mode: number };
      isDir(mode: number): boolean;
      rmdir(path: string): void;
      unlink(path: string): void;
    };
    ENV: Record<string, string>;
    /** Gives the exit status, or nothing after a crash. */
    callMain(words: string[]): number | undefined;

    _web_packet_new(size: number): Packet;
    _web_packet_bytes(packet: Packet): number;
    _web_failure(): Text;
    _web_failure_code(): Text;
    _web_failure_file(): Text;
    _web_failure_line(): number;
    _web_decoding_note(): Text;
    _web_decode(name: Packet, file: Packet): Text;
    _web_simulation_open(): Status;
    _web_simulation_step_of(command: Packet): number;
    _web_simulation_apply(command: Packet): void;
    _web_simulation_advance(): number;
    _web_replay_open(seconds: number): Status;
    _web_replay_reach(step: number, drawn: boolean): Status;
    _web_replay_apply(command: Packet): Status;
    _web_window_advance(width: number, height: number): number;
    // prettier-ignore
    _web_window_input(kind: number, x: number, y: number, button: number, clicks: number,
      shift: boolean, control: boolean, alt: boolean, text: Packet): Status;
  }

  /** What engine/web/page.h imports. */
  export interface Imports {
    renew(): void;
    send(address: number, size: number): void;
    receive(): Packet;
    exchange(address: number, size: number): Packet;
    show(address: number, width: number, height: number): void;
    density(): number;
    title(address: number, size: number): void;
    fullScreen(full: number): void;
    copy(address: number, size: number): void;
    paste(): Packet;
  }

  export interface Settings {
    /** A worker is no window, so it needs few of them. */
    page?: Partial<Imports>;
    print?(line: string): void;
    printErr?(line: string): void;
    preRun: ((engine: Engine) => void)[];
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): object;
  }

  export default function create(settings: Settings): Promise<Engine>;
}

// The desktop's window on a canvas: the same Lua interface, in an instance of the engine on the page's own thread.
import type { Imports } from "throng-module";
import { decode, encode, type Data } from "../engine/codec";
import { Instance, type Bytes } from "../engine/instance";
import type { News, Request, Status } from "../engine/news";
import type { Program } from "../engine/program";
import { Simulation } from "../engine/simulation";
import { Mirror } from "./mirror";
import { readPreferences, writePreferences } from "./preferences";

/** In the order of InputKind, in engine/gfx/display.h. */
const INPUT_KINDS = ["move", "press", "release", "wheel", "key", "text"] as const;

/** The processor draws every pixel, so a dense screen that is also large gets fewer than it has. */
const MAX_PIXELS = 3_000_000;
const PROBE_FILE = "/tmp/probe";

export interface Input {
  kind: (typeof INPUT_KINDS)[number];
  /** A place in the page's pixels, or how far the wheel turned. */
  x?: number;
  y?: number;
  button?: number;
  clicks?: number;
  text?: string;
  held?: Pick<KeyboardEvent, "shiftKey" | "ctrlKey" | "metaKey" | "altKey">;
}

export interface ViewListener {
  hear(news: News): void;
  saved(name: string, bytes: Bytes): void;
  failed(reason: string): void;
}

export class View {
  status?: Status;
  /** What Ctrl+V gives. A page learns it only from a paste event. */
  pasted = "";
  readonly mirror: Mirror;

  private instance!: Instance;
  private readonly simulation: Simulation;
  private readonly requests: Request[] = [];
  private readonly news: News[] = [];
  private density = 1;
  private frame?: number;
  private timer?: ReturnType<typeof setTimeout>;
  private broken = false;

  private constructor(
    program: Program,
    readonly canvas: HTMLCanvasElement,
    private readonly listener: ViewListener,
  ) {
    this.mirror = new Mirror(canvas, (request) => {
      this.ask(request);
      this.advance();
    });
    this.simulation = new Simulation(program, {
      frameCame: () => this.wake(),
      crashed: (reason) => this.ask({ kind: "crashed", message: `The scene ended: ${reason}` }),
    });
  }

  static async open(program: Program, canvas: HTMLCanvasElement, listener: ViewListener, probed: boolean) {
    const view = new View(program, canvas, listener);
    const environment = probed ? { THRONG_PROBE: PROBE_FILE } : undefined;
    view.instance = await Instance.start(program.module, { page: view.imports(), environment });
    view.instance.check(view.instance.engine.callMain([]));
    view.ask({ kind: "preferences", text: readPreferences() });
    const redraw = () => view.ask({ kind: "panels", open: {} });
    new ResizeObserver(redraw).observe(canvas);
    addEventListener("resize", redraw);
    return view;
  }

  ask(request: Request): void {
    this.requests.push(request);
    this.wake();
  }

  input({ kind, x = 0, y = 0, button = 0, clicks = 1, text = "", held }: Input): void {
    const box = this.canvas.getBoundingClientRect();
    const at =
      kind === "wheel" ? ([x, y] as const) : ([(x - box.left) * this.density, (y - box.top) * this.density] as const);
    const keys = [!!held?.shiftKey, !!held && (held.ctrlKey || held.metaKey), !!held?.altKey] as const;
    this.guard(({ engine }) => {
      const packet = this.instance.packet(text);
      this.instance.check(engine._web_window_input(INPUT_KINDS.indexOf(kind), ...at, button, clicks, ...keys, packet));
    });
    this.wake();
  }

  /** Acts on what was asked and draws, without waiting for the screen's next refresh. */
  advance(): void {
    clearTimeout(this.timer);
    const [width, height] = [Math.max(this.canvas.clientWidth, 1), Math.max(this.canvas.clientHeight, 1)];
    this.density = Math.min(devicePixelRatio, Math.max(Math.sqrt(MAX_PIXELS / (width * height)), 1));
    this.guard((instance) => {
      const wait = instance.engine._web_window_advance(
        Math.ceil(width * this.density),
        Math.ceil(height * this.density),
      );
      if (wait < 0) throw instance.failure();
      if (wait === 0) this.wake();
      else this.timer = setTimeout(() => this.wake(), wait * 1000);
      for (const [name, bytes] of Object.entries(instance.takeFiles())) this.listener.saved(name, bytes);
    });
    for (const news of this.news.splice(0)) {
      if (news.kind === "status") this.status = news;
      if (news.kind === "items") this.mirror.show(news);
      else if (news.kind === "preferences") writePreferences(news.text);
      else this.listener.hear(news);
    }
  }

  /** A file's text, in whichever encoding it was saved. Throws an error that says what it is, if it is not text. */
  decodeText(name: string, bytes: Bytes): { text: string; note: string } {
    const text = this.instance.engine._web_decode(this.instance.packet(name), this.instance.packet(bytes));
    if (!text) throw this.instance.failure();
    return { text: this.instance.text(text), note: this.instance.text(this.instance.engine._web_decoding_note()) };
  }

  openSnapshot(name: string, bytes: Bytes): void {
    const path = `/tmp/${name}`;
    this.instance.engine.FS.writeFile(path, bytes);
    this.ask({ kind: "snapshot", path });
  }

  /** What scripts/ui/probe.lua last wrote, if the view was opened to be probed. */
  probe(): Data {
    const { FS } = this.instance.engine;
    return FS.readdir("/tmp").includes("probe") ? decode(FS.readFile(PROBE_FILE)) : undefined;
  }

  private wake(): void {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      this.advance();
    });
  }

  private guard(work: (instance: Instance) => void): void {
    if (this.broken) return;
    try {
      work(this.instance);
    } catch (error) {
      this.broken = true;
      this.simulation.renew();
      this.listener.failed(error instanceof Error ? error.message : String(error));
    }
  }

  private show(address: number, width: number, height: number): void {
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const pixels = new Uint8ClampedArray(this.instance.engine.HEAPU8.buffer, address, width * height * 4);
    this.canvas.getContext("2d", { alpha: false })?.putImageData(new ImageData(pixels, width, height), 0, 0);
  }

  private exchange(news: Bytes): number {
    if (news.length > 0) this.news.push(decode(news) as unknown as News);
    const request = news.length > 0 ? undefined : this.requests.shift();
    return request ? this.instance.packet(encode(request)) : 0;
  }

  private imports(): Imports {
    // A browser may refuse these, and then nothing happens.
    const attempt = (action: () => Promise<void>) => void Promise.resolve().then(action).catch(console.warn);
    return {
      renew: () => this.simulation.renew(),
      send: (address, size) => this.simulation.send(this.instance.bytes(address, size)),
      receive: () => {
        const frame = this.simulation.receive();
        return frame ? this.instance.packet(frame) : 0;
      },
      exchange: (address, size) => this.exchange(this.instance.bytes(address, size)),
      show: (address, width, height) => this.show(address, width, height),
      density: () => this.density,
      title: (address, size) => (document.title = this.instance.text(address, size)),
      fullScreen: (full) => attempt(() => (full ? document.body.requestFullscreen() : document.exitFullscreen())),
      copy: (address, size) => {
        const text = this.instance.text(address, size);
        attempt(() => navigator.clipboard.writeText(text));
      },
      paste: () => this.instance.packet(this.pasted),
    };
  }
}

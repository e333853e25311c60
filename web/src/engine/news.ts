// What passes between the page and scripts/ui/page.lua.
import type { RecordNews, RecordRequest } from "../classroom/records";
import type { SweepNews, SweepRequest } from "../experiment/experiment";

type Settings = Record<string, string>;

/** What differs from a scene's first view. Only scripts/ui/page/handout.lua knows what the names mean. */
export type Layout = Record<string, boolean | number | string>;

type Start = { name: string; seed: string; settings: Settings; layout?: Layout; hide_code?: true; paused?: true };

export type Request =
  | RecordRequest
  | SweepRequest
  | ({ kind: "open"; source: string } & Start)
  | ({ kind: "built_in" } & Start)
  /** The editor's code has changed, and has not been run. */
  | { kind: "edited"; source: string }
  | { kind: "reload" }
  | { kind: "rename"; name: string }
  | { kind: "clear_settings" }
  /** The user has gone on to the rest of the page, so a text box hands in what was typed. */
  | { kind: "leave" }
  | { kind: "stop" }
  | { kind: "found_loop"; run: number; file: string; line: number }
  | { kind: "snapshot"; path: string }
  | { kind: "crashed"; message: string }
  | { kind: "gallery" }
  | { kind: "preferences"; text: string }
  /** For a control of the mirror: true presses it, a number steps a slider, and a text fills a box. */
  | { kind: "operate"; id: string; order: true | number | string }
  | { kind: "focus"; id?: string }
  | { kind: "command"; name: string }
  | { kind: "panels"; open: Record<string, boolean> }
  | { kind: "pinch"; x: number; y: number; dx: number; dy: number; factor: number };

export interface Problem {
  line?: number;
  message: string;
  severity: "error" | "warning";
}

export interface Status {
  kind: "status";
  gallery: boolean;
  code: boolean;
  hide_code: boolean;
  zen: boolean;
  light: boolean;
  layout: Layout;
  /** A text box in the view has the keys. */
  typing: boolean;
  /** The pointer is on a panel, and not on the world. */
  scrolls: boolean;
  stalled: boolean;
  /** This run has shown a world; or else it has failed, perhaps because of its settings. */
  started: boolean;
  blocked: boolean;
  /** The run is of other code than the editor's. */
  unapplied: boolean;
  /** How the run differs from one that a link would start. */
  by_hand: boolean;
  from_snapshot: boolean;
  sliders_moved: boolean;
  seed: string;
  settings: Settings;
  problems: Record<string, Problem>;
}

/** The run that Stop had to end, and how far it had come. */
export interface Stopped {
  kind: "stopped";
  run: number;
  steps: number;
}

/** Something that the view shows, with its place in the page's pixels. See scripts/ui/kit/access.lua. */
export interface Item {
  role: "button" | "switch" | "slider" | "textbox" | "heading" | "text" | "status";
  label: string;
  id?: string;
  group?: string;
  on?: boolean;
  value?: string;
  share?: number;
  enters?: "as typed" | "on Enter";
  x: number;
  y: number;
  w: number;
  h: number;
}

export interface Items {
  kind: "items";
  items: Record<string, Item>;
  /** The box that has the canvas's keys. */
  typing?: string;
}

export type News =
  | Items
  | { kind: "preferences"; text: string }
  | Status
  | Stopped
  | RecordNews
  | SweepNews
  /** Code that did not come from the editor: from the gallery, a snapshot, or a `linked` built-in scene. */
  | { kind: "opened"; name: string; source: string; built_in: boolean; linked?: boolean }
  | { kind: "run" }
  | { kind: "choose_file" }
  | { kind: "refused"; message: string }
  | { kind: "notice"; message: string };

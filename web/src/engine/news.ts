// What passes between the page and scripts/ui/page.lua.
type Settings = Record<string, string>;

export type Request =
  | { kind: "open"; name: string; source: string; seed: string; settings: Settings }
  | { kind: "built_in"; name: string; seed: string; settings: Settings }
  | { kind: "reload"; source: string }
  | { kind: "stop" }
  | { kind: "found_loop"; run: number; line: number }
  | { kind: "snapshot"; path: string }
  | { kind: "crashed"; message: string }
  | { kind: "gallery" }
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
  zen: boolean;
  light: boolean;
  /** A text box in the view has the keys. */
  typing: boolean;
  /** The pointer is on a panel, and not on the world. */
  scrolls: boolean;
  stalled: boolean;
  seed: string;
  settings: Settings;
  problems: Record<string, Problem>;
}

/** The run that Stop had to end, and how far it had come. */
export interface Stopped {
  kind: "stopped";
  run: number;
  source: string;
  seed: string;
  settings: Settings;
  steps: number;
}

export type News =
  | Status
  | Stopped
  /** Code that did not come from the editor: from the gallery, a snapshot, or a `linked` built-in scene. */
  | { kind: "opened"; name: string; source: string; built_in: boolean; linked?: boolean }
  | { kind: "run" }
  | { kind: "choose_file" }
  | { kind: "refused"; message: string };

// The scene API as the build reads it from scripts/annotations/.
export interface Entry {
  name: string;
  kind: "field" | "function" | "method";
  detail: string;
  info: string;
  /** The class of its value or result. */
  type?: string;
  /** The class of the table of options that it takes. */
  options?: string;
}

export interface Api {
  globals: Entry[];
  classes: Record<string, { members: Entry[]; parent?: string }>;
}

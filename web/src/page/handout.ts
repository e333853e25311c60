// How a link presents its scene. None of this changes the run, except that a pupil may get a seed of their own.
// To add an option, give it a name in Handout and a row in FIELDS. Links and My scenes then carry it.
// For one that is long, write and read it with pack and unpack from packing.ts.
import { QUESTIONS_FIELD, type Questions } from "../classroom/questions";
import type { Layout } from "../engine/news";
import { CUT } from "./packing";
import { isRecord } from "./run";

export interface Handout {
  layout?: Layout;
  hideCode?: true;
  paused?: true;
  ownSeed?: true;
  questions?: Questions;
}

interface Field<Value> {
  /** In the link. */
  name: string;
  /** "" gives the name alone. */
  write(value: Value): string;
  /** Throws an error whose message is for the user. */
  read(text: string): Value | Promise<Value>;
}

function flag(name: string): Field<true> {
  const read = (text: string) => {
    if (text !== "") throw new Error(`In a link, write ${name} by itself, with no value.`);
    return true as const;
  };
  return { name, write: () => "", read };
}

// Such as "open.plots,zoom:2": short, and of letters that a link need not escape. A name alone is true.
const layout: Field<Layout> = {
  name: "layout",
  write: (value) =>
    Object.entries(value)
      .map(([name, item]) => (item === true ? name : `${name}:${String(item)}`))
      .sort()
      .join(","),
  read: (text) => {
    const entries = text.split(",").map((entry) => {
      const [, name, item = "true"] = /^([^:]+)(?::(.*))?$/s.exec(entry) ?? [];
      if (name === undefined) throw new Error(CUT);
      const isLiteral = /^(true|false|-?\d+(\.\d+)?(e[-+]?\d+)?)$/.test(item);
      return [name, isLiteral ? (JSON.parse(item) as boolean | number) : item] as const;
    });
    return Object.fromEntries(entries);
  },
};

const FIELDS: { [Key in keyof Handout]-?: Field<NonNullable<Handout[Key]>> } = {
  layout,
  hideCode: flag("nocode"),
  paused: flag("paused"),
  ownSeed: flag("ownseed"),
  questions: QUESTIONS_FIELD,
};

const ROWS = Object.entries(FIELDS) as [keyof Handout, Field<unknown>][];

export const HANDOUT_FIELDS = ROWS.map(([, field]) => field.name);

export function writeHandout(handout: Handout): [name: string, text: string][] {
  return ROWS.filter(([key]) => handout[key]).map(([key, field]) => [field.name, field.write(handout[key])]);
}

export async function readHandout(fields: URLSearchParams): Promise<Handout> {
  const handout: Record<string, unknown> = {};
  for (const [key, field] of ROWS) {
    const text = fields.get(field.name);
    if (text !== null) handout[key] = await field.read(text);
  }
  return handout;
}

/** From My scenes, which only this page writes. */
export const asHandout = (value: unknown): Handout | undefined => (isRecord(value) ? value : undefined);

const OWN_SEED = "throng.own-seed";

/** The same for every link that this browser opens. Without storage it is new each time. */
export function ownSeed(storage: () => Storage): string {
  const fresh = String(100_000 + Math.floor(Math.random() * 900_000));
  try {
    if (!/^\d{6}$/.test(storage().getItem(OWN_SEED) ?? "")) storage().setItem(OWN_SEED, fresh);
    return storage().getItem(OWN_SEED) ?? fresh;
  } catch {
    return fresh;
  }
}

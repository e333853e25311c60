// What follows the # of an address. A browser never sends that part to the server.
import { HANDOUT_FIELDS, readHandout, writeHandout, type Handout } from "./handout";
import { CUT, OVERSIZED, pack, TOO_LONG, unpack } from "./packing";
import { asRun, isSeed, stemOf, type Run } from "./run";

export const LONGEST_LINK = 64_000;

const KNOWN_FIELDS = ["embed", "run", "scene", "work", "seed", "set", ...HANDOUT_FIELDS];

type Place =
  | { kind: "gallery" }
  | { kind: "built-in"; name: string; seed: string; settings: Run["settings"] }
  | { kind: "shared"; run: Run }
  | { kind: "work"; id: string };

/** `unknown` names what the link has, and this page has no use for. */
export type Destination = Place & { handout?: Handout; unknown?: string[] };

export const siteAddress = () => location.origin + location.pathname;

/** Leaves what is easy to read, but no last letter that could be a sentence's punctuation. */
const escape = (text: string) =>
  encodeURIComponent(text)
    .replace(/%(3D|2C|3A)(?!$)/g, (escaped) => decodeURIComponent(escaped))
    .replace(/[!'()*]|[._-]$/g, (letter) => `%${letter.charCodeAt(0).toString(16).toUpperCase()}`);

/** An unchanged built-in scene goes by its name. Throws an error whose message is for the user. */
export function writeLink(run: Run, handout: Handout = {}, builtIn = false): string {
  const { name, source, seed, settings, files } = run;
  const write = (fields: string[][]) => fields.map(([name, text]) => (text ? `${name}=${escape(text)}` : name));
  const options = write(writeHandout(handout));
  const named = write([
    ["scene", stemOf(name)],
    ...(seed === "1" || handout.ownSeed ? [] : [["seed", seed]]),
    ...Object.entries(settings).map((setting) => ["set", setting.join("=")]),
  ]);
  // The packed run comes last, so that its checksum shows any cut.
  const fields = builtIn
    ? [...named, ...options]
    : [...options, `run=${pack({ name, source, seed, settings, files })}`];
  const link = fields.join("&");
  if (link.length > LONGEST_LINK - 100) throw new Error(TOO_LONG);
  return link;
}

/** A link that was copied out of a sentence may bring its full stop or bracket along. */
function withoutPunctuation(hash: string): string {
  // Browsers escape " and >, which then look like part of a value. A packed run has neither.
  const ending = /[#&]run=[^&]*$/.test(hash) ? /([.,;:!?)\]>"']|%22|%3E)+$/ : /[.,;:!?)\]']+$/;
  const bare = hash.slice(0, -20) + hash.slice(-20).replace(ending, "");
  // A value such as f(x) ends with a bracket of its own.
  const isText = /&set=[^&]*[(['"][^&]*$/.test(bare);
  return isText ? hash : bare;
}

const fieldsOf = (hash: string) => new URLSearchParams(withoutPunctuation(hash).replace(/^#/, ""));

export const isEmbedded = (hash: string) => fieldsOf(hash).has("embed");

function withChoices<Start extends Pick<Run, "seed" | "settings">>(start: Start, fields: URLSearchParams): Start {
  const seed = fields.get("seed") ?? start.seed;
  if (!isSeed(seed)) throw new Error(`The seed in this link must be a whole number, not '${seed.slice(0, 40)}'.`);
  const settings = fields.getAll("set").map((setting) => {
    const [, parameter, value] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (parameter === undefined || value === undefined)
      throw new Error("In a link, write a parameter as set=NAME=VALUE.");
    return [parameter, value] as const;
  });
  return { ...start, seed, settings: { ...start.settings, ...Object.fromEntries(settings) } };
}

async function readPlace(fields: URLSearchParams, unknown: string[]): Promise<Place> {
  const [code, name, id] = ["run", "scene", "work"].map((name) => fields.get(name));
  if (typeof code === "string") {
    const data = await unpack(code);
    const run = asRun(data);
    if (!run) throw new Error(CUT);
    unknown.push(...Object.keys(data as object).filter((key) => !(key in run)));
    return { kind: "shared", run: withChoices(run, fields) };
  }
  if (name) return { kind: "built-in", name, ...withChoices({ seed: "1", settings: {} }, fields) };
  if (id) return { kind: "work", id };
  if ([...fields.keys()].some((name) => name !== "embed")) throw new Error(CUT);
  return { kind: "gallery" };
}

/** Throws an error whose message is for the user. */
export async function readAddress(hash: string): Promise<Destination> {
  if (hash.length > LONGEST_LINK) throw new Error(OVERSIZED);
  const fields = fieldsOf(hash);
  const unknown = [...new Set(fields.keys())].filter((name) => !KNOWN_FIELDS.includes(name));
  const place = await readPlace(fields, unknown);
  const handout = await readHandout(fields);
  return { ...place, ...(Object.keys(handout).length > 0 && { handout }), ...(unknown.length > 0 && { unknown }) };
}

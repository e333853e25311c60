// What follows the # of an address. A browser never sends that part to the server.
import { asRun, isSeed, type Run } from "./run";

export const LONGEST_LINK = 64_000;
const LARGEST_RUN = 1_000_000;
const FORMAT = "1";

const CUT = "This link is cut short or damaged. Ask for it again, and copy all of it.";
const OVERSIZED = "This link is too large to be a scene's, so it was not opened.";

export type Destination =
  | { kind: "gallery" }
  | { kind: "built-in"; name: string; seed: string; settings: Run["settings"] }
  | { kind: "shared"; run: Run }
  | { kind: "work"; id: string };

async function pipe(bytes: BlobPart, through: CompressionStream | DecompressionStream): Promise<Blob | undefined> {
  const reader = new Blob([bytes]).stream().pipeThrough(through).getReader();
  const parts: BlobPart[] = [];
  for (let size = 0; size <= LARGEST_RUN;) {
    const { done, value } = await reader.read();
    if (done) return new Blob(parts);
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  return undefined;
}

/** Gzip ends with a checksum, which shows whether a link has arrived whole. */
export async function encodeRun({ name, source, seed, settings }: Run): Promise<string> {
  const text = new TextEncoder().encode(JSON.stringify({ name, source, seed, settings }));
  const packed = text.length <= LARGEST_RUN ? await pipe(text, new CompressionStream("gzip")) : undefined;
  if (!packed || (packed.size * 4) / 3 > LONGEST_LINK - 100)
    throw new Error("This scene is too long for a link. Download it, and pass on the file.");
  const letters = Array.from(new Uint8Array(await packed.arrayBuffer()), (byte) => String.fromCharCode(byte));
  // Mail and chat programs leave a final - or _ out of a link, so it ends with a letter.
  return `run=${FORMAT}${btoa(letters.join("")).replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "")}z`;
}

async function decodeRun(code: string): Promise<Run> {
  if (/^[2-9]/.test(code)) throw new Error("This link was made by a newer Throng. Reload the page to fetch that.");
  let run: Run | undefined, text: Blob | undefined;
  try {
    const letters = atob(code.slice(FORMAT.length, -1).replace(/-/g, "+").replace(/_/g, "/"));
    text = await pipe(
      Uint8Array.from(letters, (letter) => letter.charCodeAt(0)),
      new DecompressionStream("gzip"),
    );
    run = text && asRun(JSON.parse(await text.text()));
  } catch {
    throw new Error(CUT);
  }
  if (!run) throw new Error(text ? CUT : OVERSIZED);
  return run;
}

function builtIn(name: string, fields: URLSearchParams): Destination {
  const seed = fields.get("seed") ?? "1";
  if (!isSeed(seed)) throw new Error(`The seed in this link must be a whole number, not '${seed.slice(0, 40)}'.`);
  const settings = fields.getAll("set").map((setting) => {
    const [, parameter, value] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (parameter === undefined || value === undefined)
      throw new Error("In a link, write a parameter as set=NAME=VALUE.");
    return [parameter, value] as const;
  });
  return { kind: "built-in", name, seed, settings: Object.fromEntries(settings) };
}

const fieldsOf = (hash: string) => new URLSearchParams(hash.replace(/^#/, ""));

export const isEmbedded = (hash: string) => fieldsOf(hash).has("embed");

export const withoutEmbedding = (hash: string) => hash.replace(/\bembed&|&?\bembed$/, "");
export const builtInAddress = (file: string) => `scene=${file.replace(/\.lua$/, "")}`;

/** Throws an error whose message is for the user. */
export async function readAddress(hash: string): Promise<Destination> {
  if (hash.length > LONGEST_LINK) throw new Error(OVERSIZED);
  const fields = fieldsOf(hash);
  fields.delete("embed");
  const [run, scene, work] = ["run", "scene", "work"].map((name) => fields.get(name));
  if (typeof run === "string") return { kind: "shared", run: await decodeRun(run) };
  if (scene) return builtIn(scene, fields);
  if (work) return { kind: "work", id: work };
  if (fields.toString()) throw new Error(CUT);
  return { kind: "gallery" };
}

// All that decides a run. Links and stored work both hold one, and neither can be trusted to be whole.
import { asBeside, type Beside } from "./beside";

export interface Run {
  /** The file's name, such as "ants.lua". */
  name: string;
  source: string;
  /** In decimal, because a seed has 64 bits. */
  seed: string;
  /** Parameters as `--set` takes them. */
  settings: Record<string, string>;
  /** Maps, data and modules, if there are any. */
  files?: Beside;
}

export const newRun = (name: string, source: string, files?: Beside): Run => ({
  name: sceneFileName(name),
  source,
  seed: "1",
  settings: {},
  ...(files && { files }),
});

export function isSeed(text: string): boolean {
  return /^-?\d{1,19}$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
}

/** A name that is safe as a file's on any system. */
export function sceneFileName(name: string): string {
  const stem = name.replace(/\.lua(\.txt)?$/i, "").replace(/[^\p{L}\p{M}\p{N} _()-]+/gu, "_");
  return `${Array.from(stem).slice(0, 60).join("").trim() || "scene"}.lua`;
}

export const stemOf = (name: string) => name.replace(/\.lua$/, "");

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isTexts(value: unknown): value is Record<string, string> {
  return isRecord(value) && Object.values(value).every((item) => typeof item === "string");
}

export function sameTexts(a: Record<string, string> = {}, b: Record<string, string> = {}): boolean {
  return Object.keys({ ...a, ...b }).every((name) => a[name] === b[name]);
}

export function asRun(value: unknown): Run | undefined {
  if (!isRecord(value)) return undefined;
  const { name, source, seed, settings } = value;
  if (typeof name !== "string" || typeof source !== "string" || typeof seed !== "string" || !isSeed(seed))
    return undefined;
  const files = isTexts(value.files) ? asBeside(value.files) : undefined;
  if (!isTexts(settings) || (value.files !== undefined && !files)) return undefined;
  return { ...newRun(name, source, files), seed, settings };
}

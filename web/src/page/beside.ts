// The files beside a scene: maps, data and modules. No path leads out of the scene's folder, or is also a folder's.
import { strFromU8, strToU8 } from "fflate";
import type { Folder } from "../engine/instance";

/** By path, such as "tools/steer.lua". Each byte is one character, so that JSON can hold any file. */
export type Beside = Record<string, string>;

export const MEGABYTE = 1_000_000;
export const MOST_BESIDE = { bytes: 20 * MEGABYTE, files: 200 };

const isPath = (path: string) =>
  path.length <= 200 && path.split("/").every((part) => !/^(\.{0,2}|__proto__)$|[\p{Cc}\\]/u.test(part));

export const sizeOf = (files: Beside) => Object.values(files).reduce((size, file) => size + file.length, 0);

/** Why these cannot lie beside a scene, if they cannot. */
export function faultIn(files: Beside): string | undefined {
  const paths = Object.keys(files);
  if (paths.length > MOST_BESIDE.files) return `A scene may have ${MOST_BESIDE.files} files beside it, and no more.`;
  if (sizeOf(files) > MOST_BESIDE.bytes)
    return `The files beside a scene may have ${MOST_BESIDE.bytes / MEGABYTE} MB together, and no more.`;
  const wrong = paths.find((path) => !isPath(path) || paths.some((other) => other.startsWith(`${path}/`)));
  return wrong === undefined ? undefined : `A file beside a scene cannot be called '${wrong}'. Give it another name.`;
}

export const asBeside = (files: Beside) => (faultIn(files) ? undefined : files);

const mapFiles = <From, To>(files: Record<string, From>, change: (file: From) => To) =>
  Object.fromEntries(Object.entries(files).map(([path, file]) => [path, change(file)]));

export const toBeside = (folder: Folder): Beside => mapFiles(folder, (bytes) => strFromU8(bytes, true));
export const toFolder = (files: Beside = {}): Folder => mapFiles(files, (file) => strToU8(file, true));

/** Whether this code has the file's name in quotes, as `require` or `read_file` would take it. */
export function mentions(source: string, path: string): boolean {
  const stem = path.replace(/\.lua(\.txt)?$/i, "");
  return Array.from(source.matchAll(/(\brequire\s*\(?\s*)?(["'])([^"'\n]+)\2/g)).some(
    ([, required, , name = ""]) => name === path || (required && name.replace(/\./g, "/") === stem),
  );
}

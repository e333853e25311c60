// Sorts what the user opens or drops into a scene and the files beside it. A zip or a folder stands for its files.
import { unzipSync } from "fflate";
import type { Bytes, Folder } from "../engine/instance";
import { MEGABYTE, mentions, MOST_BESIDE } from "./beside";

const TOO_MUCH = `A scene and its files may have ${MOST_BESIDE.bytes / MEGABYTE} MB and ${MOST_BESIDE.files} files, and no more.`;

export const isLua = (path: string) => /\.lua(\.txt)?$/i.test(path);

/** What systems and editors leave in a folder. */
const isClutter = (path: string) => /(^|\/)(\.[^./]|__MACOSX\/|Thumbs\.db$|desktop\.ini$)|\/$/.test(path);

export type Arrival = [path: string, file: File];

async function walk(entry: FileSystemEntry, found: Arrival[]): Promise<void> {
  if (isClutter(entry.name)) return;
  if (found.length > MOST_BESIDE.files) throw new Error(TOO_MUCH);
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    found.push([entry.fullPath.slice(1), file]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return;
    for (const inner of some) await walk(inner, found);
  }
}

export const chosen = (files: File[]) => files.map((file): Arrival => [file.name, file]);

export async function dropped({ items, files }: DataTransfer): Promise<Arrival[]> {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosen(Array.from(files));
  const found: Arrival[] = [];
  for (const entry of entries) await walk(entry, found);
  return found;
}

/** Sizes are counted before anything is read or unpacked. */
export async function readAll(arrivals: Arrival[]): Promise<Folder> {
  const read: [string, Bytes][] = [];
  const room = { bytes: MOST_BESIDE.bytes + MEGABYTE, files: MOST_BESIDE.files + 1 };
  const fits = (size: number) => (room.bytes -= size) >= 0 && --room.files >= 0;
  for (const [path, file] of arrivals) {
    const isZip = /\.zip$/i.test(path);
    if (isZip ? file.size > room.bytes : !fits(file.size)) throw new Error(`${path} is too much. ${TOO_MUCH}`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (isZip) read.push(...unzip(path, bytes, fits));
    else read.push([path, bytes]);
    if (room.bytes < 0 || room.files < 0) throw new Error(`${path} is too much. ${TOO_MUCH}`);
  }
  return Object.fromEntries(read.map(([path, bytes]) => [path.normalize(), bytes]));
}

function unzip(name: string, bytes: Bytes, fits: (size: number) => boolean): [string, Bytes][] {
  try {
    const files = unzipSync(bytes, { filter: (file) => !isClutter(file.name) && fits(file.originalSize) });
    // Older versions of Windows write backslashes.
    return Object.entries(files).map(([path, file]) => [path.replace(/\\/g, "/"), file]);
  } catch {
    throw new Error(`${name} is damaged, or is not a zip.`);
  }
}

/** The one .lua file that no other asks for, and the rest as seen from its folder. `open` is the open scene's code. */
export function sortOut(folder: Folder, textOf: (path: string) => string, open = ""): { scene?: string; rest: Folder } {
  const lua = Object.keys(folder).filter(isLua);
  const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);
  const isAskedFor = (path: string) =>
    lua.some((other) => {
      const top = folderOf(other);
      return other !== path && path.startsWith(top) && mentions(textOf(other), path.slice(top.length));
    });
  const depth = (path: string) => path.split("/").length;
  const free = lua.filter((path) => !isAskedFor(path) && !mentions(open, path));
  const [scene, second] = free.filter((path) => free.every((other) => depth(other) >= depth(path)));
  if (second) throw new Error(`Both ${scene} and ${second} look like scenes. Open one, and add the rest under Files.`);
  if (!scene) return { rest: folder };
  const top = folderOf(scene);
  const others = Object.entries(folder).filter(([path]) => path !== scene);
  const rest = others.map(([path, bytes]) => [path.startsWith(top) ? path.slice(top.length) : path, bytes] as const);
  return { scene, rest: Object.fromEntries(rest) };
}

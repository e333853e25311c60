// Data as the letters of a link: the format's number, gzipped JSON in base64url, and a closing z.
// Gzip ends with a checksum, which shows whether a link has arrived whole.
import { gzipSync, strFromU8, strToU8 } from "fflate";

const LARGEST_JSON = 1_000_000;
const FORMAT = "1";

export const CUT = "This link is cut short or damaged. Ask for it again, and copy all of it.";
export const OVERSIZED = "This link is too large to be a scene's, so it was not opened.";
export const TOO_LONG = "This scene is too long for a link. Download it, and pass on the file.";

export function pack(data: unknown): string {
  const json = strToU8(JSON.stringify(data));
  if (json.length > LARGEST_JSON) throw new Error(TOO_LONG);
  const letters = btoa(strFromU8(gzipSync(json, { level: 9, mtime: 0 }), true));
  // Mail and chat programs leave a final - or _ out of a link, so it ends with a letter.
  return `${FORMAT}${letters.replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "")}z`;
}

/** The browser's own gunzip checks the checksum, and can be left as soon as it has given too much. */
async function gunzip(bytes: BlobPart): Promise<string | undefined> {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts: BlobPart[] = [];
  for (let size = 0; size <= LARGEST_JSON;) {
    const { done, value } = await reader.read();
    if (done) return new Blob(parts).text();
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  return undefined;
}

/** Throws an error whose message is for the user. */
export async function unpack(code: string): Promise<unknown> {
  if (/^[2-9]/.test(code)) throw new Error("This link was made by a newer Throng. Reload the page to fetch that.");
  try {
    const letters = atob(code.slice(FORMAT.length, -1).replace(/-/g, "+").replace(/_/g, "/"));
    const json = await gunzip(strToU8(letters, true));
    if (json !== undefined) return JSON.parse(json);
  } catch {
    throw new Error(CUT);
  }
  throw new Error(OVERSIZED);
}

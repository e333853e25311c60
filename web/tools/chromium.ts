// Headless Chromium, as found on PATH, and the site's command line inside it.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser, type Page } from "playwright-core";

export function launch(flags: string[] = []): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = candidates.find(existsSync);
  if (!executablePath) throw new Error("There is no chromium on PATH.");
  return chromium.launch({ executablePath, args: ["--disable-quic", ...flags] });
}

export async function waitForEngine(page: Page): Promise<void> {
  await page.waitForFunction(() => window.throng);
}

/** A page of any browser. */
export interface Scriptable {
  evaluate<Result>(script: () => Result | Promise<Result>): Promise<Result>;
  evaluate<Result, Given>(script: (given: Given) => Result | Promise<Result>, given: Given): Promise<Result>;
}

/** Like `throng WORDS` in a folder that holds these files. */
export async function command(page: Scriptable, words: string[], files: Record<string, Buffer> = {}) {
  const sent = Object.entries(files).map(([name, data]) => [name, data.toString("base64")] as const);
  const outcome = await page.evaluate(
    async ([words, sent]) => {
      if (!window.throng) throw new Error("The page has not started.");
      const bytes = sent.map(([name, text]) => [name, Uint8Array.from(atob(text), (c) => c.charCodeAt(0))] as const);
      const { files, ...rest } = await window.throng.command(words, Object.fromEntries(bytes));
      const text = (data: Uint8Array) => btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
      return { ...rest, files: Object.entries(files).map(([name, data]) => [name, text(data)] as const) };
    },
    [words, sent] as const,
  );
  return { ...outcome, files: new Map(outcome.files.map(([name, text]) => [name, Buffer.from(text, "base64")])) };
}

// A host for one file of tests, the desktop program to compare with, and small scenes. None of it needs a browser.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { writeLink } from "../src/page/link";
import type { Run } from "../src/page/run";
import { command, type Scriptable } from "../tools/chromium";
import { serve } from "../tools/server";

export const SITE = "build/web";
export const PATH = "/science/year-9/throng/";

export const host = await serve(SITE, 0, PATH);
export const scratch = mkdtempSync(join(tmpdir(), "throng-web-"));
after(() => {
  host.close();
  rmSync(scratch, { recursive: true, maxRetries: 5 });
});

export interface Summary {
  hash: string;
  steps: number;
  rules: Record<string, string>;
  measures: Record<string, number>;
}

/** `throng run WORDS` on the desktop. */
export function desktop(...words: string[]): Summary {
  const options = { cwd: scratch, encoding: "utf8" } as const;
  const { status, stdout, stderr } = spawnSync(
    resolve("build/throng"),
    ["run", ...words, "--threads", "1", "--json"],
    options,
  );
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout) as Summary;
}

export const scenesIn = (folder: string) => readdirSync(folder).filter((name) => name.endsWith(".lua"));

/** The same `throng run WORDS` in the page and on the desktop. */
export async function compare(page: Scriptable, words: string[], files?: Record<string, Buffer>): Promise<void> {
  const { status, out, err } = await command(page, ["run", ...words, "--json"], files);
  assert.equal(status, 0, err);
  const essence = ({ hash, steps, rules, measures }: Summary) => ({ hash, steps, rules, measures });
  assert.deepEqual(essence(JSON.parse(out) as Summary), essence(desktop(...words)));
}

/** See scripts/ui/probe.lua. */
export interface Probe {
  width: number;
  widgets: Record<string, { x: number; y: number; w: number; h: number } | undefined>;
  state: { gallery: boolean; open: Record<string, boolean | undefined> };
  focus?: string;
  scene?: string;
  runs: number;
  inputs: number;
  settled: boolean;
  stalled: boolean;
  running: boolean;
  stopped?: boolean;
  steps?: number;
  agents?: number;
  fault?: { message: string };
  log?: { text: string };
  latest?: Record<string, number>;
  report?: {
    title: string;
    hash?: string;
    params: Record<string, { name: string; value: unknown; restart: boolean; max?: number }>;
    inspected?: { id: number };
  };
}

/** One red dot at rest, and one measure. */
export const DOT = `world { size = vec(20, 20) }
local Dot = species "dot" { color = "#ff0000", shape = "disc", radius = 1, vars = { count = 0 } }
function scene.setup() Dot:spawn { pos = vec(10, 10) } end
measure("count", function() return Dot:sum("count") end)`;

export const counting = (count: number) => `${DOT}\nfunction Dot:step() self.count = ${count} end`;
export const NEXT_LINE = DOT.split("\n").length + 1;

export const linkTo = (source: string, more?: Partial<Run>) =>
  Promise.resolve(`#${writeLink({ name: "test.lua", source, seed: "1", settings: {}, ...more })}`);

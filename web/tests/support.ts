// A browser and a host for one file of tests, and a user who drives the page with real input.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContextOptions, Frame, Page } from "playwright-core";
import { writeLink } from "../src/page/link";
import type { Run } from "../src/page/run";
import { launch } from "../tools/chromium";
import { serve } from "../tools/server";

export const SITE = "build/web";
export const PATH = "/science/year-9/throng/";
const PATIENCE = 45_000;

export const host = await serve(SITE, 0, PATH);
export const browser = await launch();
export const scratch = mkdtempSync(join(tmpdir(), "throng-web-"));
after(async () => {
  await browser.close();
  host.close();
  rmSync(scratch, { recursive: true });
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

type Finger = [fromX: number, fromY: number, toX: number, toY: number];

interface Patch {
  x: number;
  y: number;
  width: number;
}

export const linkTo = (source: string, more?: Partial<Run>) =>
  Promise.resolve(`#${writeLink({ name: "test.lua", source, seed: "1", settings: {}, ...more })}`);

export class User {
  constructor(
    readonly page: Page,
    readonly frame: Frame = page.mainFrame(),
  ) {}

  /** A new browser profile. The test fails if the page throws, or asks for anything outside the site. */
  static async arrive(test: TestContext, options?: BrowserContextOptions): Promise<User> {
    const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
    const faults: string[] = [];
    context.setDefaultTimeout(PATIENCE);
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("request", (request) => {
      if (!/^(blob:)?http:\/\/localhost:/.test(request.url())) faults.push(`asked for ${request.url()}`);
    });
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    return new User(await context.newPage());
  }

  async visit(hash = "", address = host.address): Promise<void> {
    await this.page.goto(`${address}?probe${hash}`);
    await this.sees("the view", () => true);
  }

  async runs(source: string, more?: Partial<Run>): Promise<Probe> {
    await this.visit(await linkTo(source, more));
    const started = (probe: Probe) => probe.settled && probe.scene === (more?.name ?? "test.lua");
    await this.sees("the scene start", started);
    await this.showsCode();
    return this.sees("the scene beside its code", started);
  }

  async showsCode(): Promise<void> {
    await this.sees("a scene", (probe) => probe.scene && !probe.state.gallery);
    await this.settles();
    if (await this.frame.locator("#code").isVisible()) return;
    if (await this.frame.locator("body.embedded").count()) await this.frame.locator("#canvas").press("e");
    else await this.frame.click("#show-code");
    await this.frame.locator("#code").waitFor();
    await this.settles();
  }

  /** Lets the view follow a change in the page's layout. */
  private async settles(): Promise<void> {
    for (let frames = 0; frames < 3; frames++) await this.frame.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** A button of the top bar, wherever the screen's width has put it. */
  async chooses(id: string): Promise<void> {
    if (await this.page.locator(`#menu ${id}`).count())
      if (await this.page.locator("#show-menu").isVisible()) await this.page.click("#show-menu");
    await this.page.click(id);
  }

  /** Gives what follows the # of Share's link, with these options ticked. */
  async shares(...options: string[]): Promise<string> {
    await this.page.click("#share");
    await this.page.locator("#share-dialog").waitFor();
    for (const option of options) await this.page.check(option);
    return new URL(await this.page.inputValue("#link")).hash;
  }

  async sees(what: string, holds: (probe: Probe) => unknown): Promise<Probe> {
    for (const until = Date.now() + PATIENCE; ;) {
      const probe = (await this.frame.evaluate(() => window.throng?.probe())) as Probe | undefined;
      if (probe && holds(probe)) return probe;
      if (!probe) assert.doesNotMatch(await this.text("#starting"), /could not/);
      if (Date.now() > until)
        assert.fail(
          `Never saw ${what}. ${await this.text("#notice-text")} ${JSON.stringify({ ...probe, widgets: 0 })}`,
        );
      await sleep(40);
    }
  }

  /** A point of a widget in the view, `along` it from its left edge, in the page's pixels. */
  async place(widget: string, along = 0.5): Promise<{ x: number; y: number }> {
    await this.settles();
    const { widgets, width } = await this.sees(widget, (probe) => probe.widgets[widget]);
    const [rect, box] = [widgets[widget], await this.frame.locator("#canvas").boundingBox()];
    assert(rect && box);
    const scale = box.width / width;
    return { x: box.x + (rect.x + rect.w * along) * scale, y: box.y + (rect.y + rect.h / 2) * scale };
  }

  async click(widget: string, along?: number): Promise<void> {
    const { x, y } = await this.place(widget, along);
    await this.page.mouse.click(x, y);
  }

  async swipes(...fingers: Finger[]): Promise<void> {
    const screen = await this.page.context().newCDPSession(this.page);
    for (let i = 0; i <= 5; i++) {
      const touchPoints = fingers.map(([x, y, toX, toY], id) => ({
        id,
        x: x + ((toX - x) * i) / 5,
        y: y + ((toY - y) * i) / 5,
      }));
      await screen.send("Input.dispatchTouchEvent", { type: i === 0 ? "touchStart" : "touchMove", touchPoints });
    }
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  async text(selector: string): Promise<string> {
    return (await this.frame.locator(selector).textContent()) ?? "";
  }

  async reads(selector: string, text: RegExp): Promise<void> {
    if (selector.startsWith(".cm-") || selector.startsWith("#problems")) await this.showsCode();
    await this.frame.locator(selector).filter({ hasText: text }).first().waitFor();
  }

  async append(code: string): Promise<void> {
    await this.showsCode();
    await this.frame.locator(".cm-content").focus();
    await this.page.keyboard.press("Control+End");
    await this.page.keyboard.insertText(`\n${code}`);
  }

  async rewrite(code: string): Promise<void> {
    await this.showsCode();
    await this.frame.locator(".cm-content").focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(code);
  }

  async opens(name: string, buffer: Buffer): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.chooses("#open")]);
    await chooser.setFiles({ name, buffer, mimeType: "application/octet-stream" });
  }

  async receives(action: () => Promise<void>): Promise<{ name: string; bytes: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  async downloads(kind: "scene" | "snapshot" | "picture") {
    await this.chooses("#show-downloads");
    return this.receives(() => this.page.click(`#download-${kind}`));
  }

  /** Waits until the view's red pixels are where `holds` wants them, in the page's pixels. */
  async findsRed(holds: (patch: Patch) => boolean): Promise<Patch> {
    for (const until = Date.now() + PATIENCE; ;) {
      const patch = await this.redPatch();
      if (patch && holds(patch)) return patch;
      if (Date.now() > until) assert.fail(`The red patch stayed at ${JSON.stringify(patch)}.`);
      await sleep(100);
    }
  }

  private redPatch(): Promise<Patch | undefined> {
    return this.frame.locator("#canvas").evaluate((canvas: HTMLCanvasElement) => {
      const data = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
      for (let i = 0; i < data.length / 4; i++) {
        if ((data[4 * i] ?? 0) < 90 || (data[4 * i + 1] ?? 0) + (data[4 * i + 2] ?? 0) > 60) continue;
        const [x, y] = [i % canvas.width, Math.floor(i / canvas.width)];
        [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
      }
      const box = canvas.getBoundingClientRect();
      const scale = box.width / canvas.width;
      if (right < 0) return undefined;
      return {
        x: box.x + ((left + right) / 2) * scale,
        y: box.y + ((top + bottom) / 2) * scale,
        width: (right - left) * scale,
      };
    });
  }
}

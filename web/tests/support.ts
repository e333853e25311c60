// Chromium under Playwright for one file of tests, and a user who can do all that Playwright can.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContextOptions, Frame, Page } from "playwright-core";
import { launch } from "../tools/chromium";
import { PATIENCE, Visitor } from "./visitor";

export * from "./fixtures";

export const browser = await launch();
after(() => browser.close());

type Finger = [fromX: number, fromY: number, toX: number, toY: number];

interface Patch {
  x: number;
  y: number;
  width: number;
}

export class User extends Visitor {
  constructor(
    override readonly page: Page,
    override readonly frame: Frame = page.mainFrame(),
  ) {
    super(page, frame);
  }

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

// A user who drives the page with real input, in any browser. `Tab` is the part of Playwright's Page that this takes,
// and webdriver.ts gives the same part for the browsers that Playwright cannot drive.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Run } from "../src/page/run";
import type { Scriptable } from "../tools/chromium";
import { host, linkTo, type Probe } from "./fixtures";

export const PATIENCE = 90_000;

export interface Locator {
  filter(only: { hasText: RegExp }): Locator;
  first(): Locator;
  count(): Promise<number>;
  isVisible(): Promise<boolean>;
  waitFor(): Promise<void>;
  textContent(): Promise<string | null>;
  boundingBox(): Promise<{ x: number; y: number; width: number } | null>;
  focus(): Promise<void>;
  press(keys: string): Promise<void>;
}

export interface Pane extends Scriptable {
  locator(selector: string): Locator;
  click(selector: string): Promise<void>;
}

export interface Tab extends Pane {
  goto(address: string): Promise<unknown>;
  check(selector: string): Promise<void>;
  fill(selector: string, text: string): Promise<void>;
  inputValue(selector: string): Promise<string>;
  keyboard: Record<"press" | "type" | "insertText", (keys: string) => Promise<void>>;
  mouse: Record<"click" | "move" | "wheel", (x: number, y: number) => Promise<void>>;
}

export class Visitor {
  constructor(
    readonly page: Tab,
    readonly frame: Pane = page,
  ) {}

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
}

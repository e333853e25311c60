// What pupils and teachers do in a lesson. Widgets are found by their ids, wherever the layout has put them.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { scratch, type Probe } from "./fixtures";
import type { User } from "./support";
import type { Visitor } from "./visitor";

export const LAPTOP = { viewport: { width: 1366, height: 768 } };

interface Findings {
  running: boolean;
  done: number;
  failure?: string;
  measures: Record<string, { name: string; spreads: Record<string, { mean: number; runs: number }> } | undefined>;
}

export const findingsIn = (probe: Probe) => (probe as Probe & { experiment: Findings }).experiment;

export const meansOf = (findings: Findings, name: string) =>
  Object.values(Object.values(findings.measures).find((measure) => measure?.name === name)?.spreads ?? {}).map(
    ({ mean }) => mean,
  );

export const valueOf = (probe: Probe, name: string) =>
  Object.values(probe.report?.params ?? {}).find((param) => param.name === name)?.value;

const panelOf = (widget: string) => widget.replace(/^controls/, "param").split("/")[0];

/** Scrolls its panel down and then up until the widget is in view, and clicks once it lies still. */
export async function presses(user: Visitor, widget: string): Promise<void> {
  let before = "";
  for (let turn = 0; turn < 200;) {
    await user.page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    const { widgets, inputs } = await user.sees("the panels", (probe) => probe.settled || probe.state.gallery);
    const place = JSON.stringify(widgets[widget] ?? "");
    if (widgets[widget] && place === before) break;
    before = place;
    if (widgets[widget]) continue;
    const near = Object.keys(widgets).find((other) => panelOf(other) === panelOf(widget) && panelOf(other) !== "menu");
    if (!near) break;
    const { x, y } = await user.place(near);
    await user.page.mouse.move(x, y);
    await user.page.mouse.wheel(0, turn++ % 20 < 10 ? 200 : -200);
    await user.sees("the wheel turn", (probe) => probe.inputs > inputs);
  }
  await user.click(widget);
}

export async function enters(user: Visitor, widget: string, text: string | number): Promise<void> {
  await presses(user, widget);
  await user.sees(`the keys in ${widget}`, (probe) => probe.focus === widget);
  await user.page.keyboard.press("Control+a");
  await user.page.keyboard.type(`${text}\n`);
  await user.sees(`the end of typing in ${widget}`, (probe) => !probe.focus);
}

export async function sets(user: Visitor, name: string, value: number): Promise<void> {
  await enters(user, `param/${name}/value`, value);
  await user.sees(`${name} at ${value}`, (probe) => valueOf(probe, name) === value);
}

/** Restarts, and waits for the step at which "Run until" pauses. */
export async function runsAgainTo(user: Visitor, steps: number): Promise<Probe> {
  const { runs } = await user.sees("the view", () => true);
  await presses(user, "menu/restart");
  const isOver = (probe: Probe) => probe.runs > runs && probe.settled && probe.steps === steps && !probe.running;
  return user.sees(`step ${steps}`, isOver);
}

export async function designs(user: Visitor, design: Record<string, string | number>): Promise<void> {
  if (!(await user.sees("the view", () => true)).state.open.experiment) {
    await presses(user, "menu/panel.experiment");
    await user.sees("the panel", (probe) => probe.widgets["experiment/values"]);
  }
  for (const [name, value] of Object.entries(design)) {
    if (name === "vary" || name === "summary") await presses(user, `experiment/${name}/${value}`);
    else await enters(user, name === "values" ? "experiment/values" : `experiment/${name}/value`, value);
  }
}

export async function awaitsRuns(user: Visitor, runs: number): Promise<Findings> {
  // Each run gets the whole of a user's patience.
  for (let done = 1; done < runs; done++) await user.sees(`run ${done}`, (probe) => findingsIn(probe).done >= done);
  return findingsIn(
    await user.sees("the last run", (probe) => findingsIn(probe).done === runs && !findingsIn(probe).running),
  );
}

/** Gives what follows the # of the link. */
export async function sharesQuestions(user: Visitor, questions: string, ...options: string[]): Promise<string> {
  await user.shares(...options);
  await user.page.fill("#questions", questions);
  const { hash } = new URL(await user.page.inputValue("#link"));
  await user.page.keyboard.press("Escape");
  return hash;
}

/** Opens what Hand in gives as a teacher would: from a disk, with no network. */
export async function handsIn(user: User): Promise<Page> {
  const { name, bytes } = await user.receives(() => user.page.click("#hand-in"));
  writeFileSync(join(scratch, name), bytes);
  const page = await user.page.context().browser()?.newPage({ offline: true });
  assert(page);
  await page.goto(`file://${join(scratch, encodeURIComponent(name))}`);
  const widths = await page
    .locator("img")
    .evaluateAll((all) => all.map((one) => (one as HTMLImageElement).naturalWidth));
  assert(widths.every((width) => width > 0));
  return page;
}

/** A column of one of that page's tables. */
export async function columnOf(page: Page, table: number, heading: string): Promise<string[]> {
  const found = page.locator("table").nth(table);
  const place = (await found.locator("th").allTextContents()).indexOf(heading);
  assert(place >= 0, `There is no column ${heading}.`);
  return found.locator(`td:nth-child(${place + 1})`).allTextContents();
}

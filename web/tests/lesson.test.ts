// A lesson on the page: choosing, adjusting, editing, stopping, and keeping work.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DOT, linkTo, User } from "./support";

test("the gallery opens ants, which run, and a slider changes them", async (t) => {
  const user = await User.arrive(t);
  await user.visit();
  await user.sees("the gallery", (probe) => probe.state.gallery);
  await user.click("gallery/ants");
  const { report } = await user.sees(
    "ants on the move",
    (probe) => probe.scene === "ants.lua" && Number(probe.steps) > 5,
  );
  assert.equal((await user.downloads("scene")).bytes.toString(), readFileSync("scenes/ants.lua", "utf8"));

  const [place, before] = Object.entries(report?.params ?? {}).find(([, param]) => param.max && !param.restart) ?? [];
  assert(place && before);
  await user.click(`param/${before.name}`, 0.9);
  const moved = await user.sees(
    "the new value",
    (probe) => Number(probe.report?.params[place]?.value) > Number(before.value),
  );
  await user.page.waitForFunction(() => history.state !== null);
  await user.page.reload();
  const reloaded = await user.sees("the ants again", (probe) => probe.settled);
  assert.equal(reloaded.report?.params[place]?.value, moved.report?.params[place]?.value);
});

test("a 3D scene runs, and dragging orbits it", async (t) => {
  const user = await User.arrive(t);
  await user.visit("#scene=couzin");
  await user.sees("steps", (probe) => Number(probe.steps) > 5 && Number(probe.agents) > 0);

  await user.runs(`world { size = vec(20, 20, 20) }
    species "dot" { color = "#ff0000", radius = 1 }:spawn { pos = vec(18, 18, 10) }`);
  const before = await user.findsRed(() => true);
  await user.page.mouse.move(500, 200);
  await user.page.mouse.down();
  await user.page.mouse.move(700, 200, { steps: 4 });
  await user.page.mouse.up();
  await user.findsRed(({ x }) => Math.abs(x - before.x) > 30);
});

test("Ctrl+Enter lets new rules take over, and errors show at their lines", async (t) => {
  const user = await User.arrive(t);
  const { runs } = await user.runs(DOT);
  await user.append("function Dot:step() self.count = 42 end");
  await user.page.keyboard.press("Control+Enter");
  assert.equal((await user.sees("the new rule", (probe) => probe.latest?.[3] === 42)).runs, runs);

  await user.append("function Dot:step()\n  self.cuont = 7 end");
  await user.page.click("#run");
  await user.reads("#problems .error", new RegExp(`^Line ${DOT.split("\n").length + 3}: .*'cuont'.*'count'`));
  assert.equal((await user.page.locator(".cm-lintRange-error").allTextContents()).join(""), "self.cuont = 7 end");

  await user.rewrite(`${DOT}\nfunction Dot:step() self.count = #string.format("%d", self.id * 1000) end`);
  await user.page.keyboard.press("Control+Enter");
  await user.sees("the mended rule", (probe) => !probe.fault && probe.running && probe.latest?.[3] === 4);
  await user.reads("#problems .warning", /string\.format/);
  assert.equal(await user.page.locator(".cm-lintRange-error").count(), 0);
});

test("the editor colours Lua, and completes from the annotations", async (t) => {
  const user = await User.arrive(t);
  await user.runs(DOT);
  await user.reads(".tok-keyword", /^function$/);
  await user.append("function Dot:step() ");
  await user.page.keyboard.type("self:neigh");
  await user.reads(".cm-completionInfo", /each other agent/);
  await user.page.locator(".cm-tooltip-autocomplete [aria-selected]").click();
  await user.reads(".cm-activeLine", /self:neighbors$/);
});

const ENDLESS = {
  "a compiled rule": "function Dot:step() while self.count >= 0 do self.count = self.count + 1 end end",
  pcall: "function scene.update() while true do pcall(function() while true do end end) end end",
  loading: "while true do end",
};

for (const [where, loop] of Object.entries(ENDLESS))
  test(`Stop ends an endless loop in ${where}, names its line, and the mended code runs`, async (t) => {
    const user = await User.arrive(t);
    await user.runs(DOT);
    await user.append(loop);
    await user.page.keyboard.press("Control+Enter");
    await user.sees("the scene hang", (probe) => probe.stalled);
    await user.page.click("#stop");
    await user.sees("it stop", (probe) => !probe.stalled && probe.fault?.message.includes("stopped"));
    await user.reads("#problems .error", new RegExp(`^Line ${DOT.split("\n").length + 1}: `));
    while (user.page.workers().length > 0) await user.page.workers()[0]?.waitForEvent("close");

    await user.rewrite(DOT);
    await user.page.keyboard.press("Control+Enter");
    await user.sees("it run again", (probe) => probe.running && !probe.fault && Number(probe.steps) > 3);
  });

test("Stop only pauses a scene that answers", async (t) => {
  const user = await User.arrive(t);
  await user.runs(DOT);
  await user.page.click("#stop");
  assert.equal((await user.sees("the pause", (probe) => probe.settled && !probe.running)).fault, undefined);
});

test("work survives a reload, and no link or other scene overwrites it", async (t) => {
  const user = await User.arrive(t);
  const link = await linkTo(DOT);
  await user.visit(link);
  await user.sees("the scene", (probe) => probe.settled);
  await user.append("-- my first idea");
  await user.page.waitForURL(/#work=/);
  await user.page.reload();
  await user.reads(".cm-content", /my first idea/);

  await user.visit(link);
  await user.page.locator(".cm-content").filter({ hasNotText: "my first idea" }).waitFor();
  await user.append("-- my second idea");
  await user.page.click("#home");
  await user.click("gallery/ants");
  await user.reads("#name", /ants\.lua/);

  for (const [i, idea] of ["second", "first"].entries()) {
    await user.page.click("#show-my-scenes");
    assert.equal(await user.page.locator("#my-scenes li").count(), 2);
    await user.page.locator("#my-scenes li > :first-child").nth(i).click();
    await user.reads(".cm-content", new RegExp(`end\\)-- my ${idea} idea$`));
  }
});

test("two tabs on one scene both keep their changes", async (t) => {
  const first = await User.arrive(t);
  await first.runs(DOT);
  await first.append("-- common");
  await first.page.waitForURL(/#work=/);
  const second = new User(await first.page.context().newPage());
  await second.visit(new URL(first.page.url()).hash);
  await second.reads(".cm-content", /common$/);
  await second.append("-- second tab");
  await first.page.waitForFunction(() => JSON.stringify(localStorage).includes("second tab"));
  await first.append("-- first tab");
  await first.page.waitForURL((address) => address.href !== second.page.url());
  for (const [user, own] of [
    [first, /common-- first tab$/],
    [second, /common-- second tab$/],
  ] as const) {
    await user.page.reload();
    await user.reads(".cm-content", own);
  }
});

test("a scene opens as Windows saved it, and pictures and plots download", async (t) => {
  const user = await User.arrive(t);
  await user.visit();
  const source = `scene { title = "Größe" }\n${DOT}`;
  await user.opens("Meine Szene.LUA.txt", Buffer.from(`\ufeff${source.replace(/\n/g, "\r\n")}`, "utf16le"));
  await user.sees("it run", (probe) => probe.report?.title === "Größe" && Number(probe.steps) > 3);
  assert.deepEqual(await user.downloads("scene"), { name: "Meine Szene.lua", bytes: Buffer.from(source) });

  const picture = await user.downloads("picture");
  assert.match(picture.name, /^Meine Szene-\d+\.png$/);
  assert.equal(picture.bytes.toString("latin1", 1, 4), "PNG");
  if (!(await user.sees("the panels", () => true)).state.open.plots) await user.click("menu/panel.plots");
  assert.match(
    (await user.receives(() => user.click("plots/Save CSV"))).bytes.toString(),
    /^step,time,count\n0,0,0\n1,/,
  );
  assert.equal((await user.receives(() => user.click("plots/Save PNG"))).bytes.toString("latin1", 1, 4), "PNG");
});

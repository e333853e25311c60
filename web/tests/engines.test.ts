// What can differ between browsers, in each of them. THRONG_BROWSER=firefox, say, runs only one.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ENGINES, launch } from "../tools/browsers";
import { serve } from "../tools/server";
import { awaitsRuns, designs, meansOf, presses, sharesQuestions } from "./classroom_support";
import { compare, counting, desktop, DOT, linkTo, NEXT_LINE, scenesIn, scratch } from "./fixtures";
import { DrivenUser, until } from "./webdriver";

const cases = new Map<string, (user: DrivenUser) => Promise<void>>();
const everywhere = cases.set.bind(cases);

everywhere("the site starts, and every built-in scene and Lua's powers give the desktop's hash", async (user) => {
  await user.visit();
  assert(scenesIn("scenes").length > 0);
  for (const file of scenesIn("scenes")) await compare(user.page, [file.replace(/\.lua$/, ""), "--steps", "3"]);
  const source = readFileSync("tests/scenes/powers.lua");
  writeFileSync(join(scratch, "powers.lua"), source);
  await compare(user.page, ["powers.lua", "--steps", "6"], { "powers.lua": source });
});

everywhere("a syntax slip after a run-time error shows its own line, also after Play", async (user) => {
  await user.runs(`${DOT}\nfunction Dot:step() self.cuont = 1 end`);
  await user.reads("#problems .error", /cuont/);
  await user.rewrite(`${counting(1)}\nlocal = 3`);
  for (const goOn of [() => user.page.click("#run"), () => user.click("menu/play")]) {
    const { inputs } = await user.sees("the view", () => true);
    await goOn();
    await user.page.locator("#canvas").press("Shift+ArrowLeft");
    const { fault } = await user.sees("the answer", (probe) => probe.inputs > inputs && probe.settled);
    assert.match(fault?.message ?? "", new RegExp(`^test.lua:${NEXT_LINE + 1}: `));
  }
  await user.rewrite(counting(2));
  await user.page.click("#run");
  await user.sees("the mended rule", (probe) => probe.running && probe.latest?.[3] === 2);
});

const WANDERERS = `
  world { size = vec(30, 20), wrap = true }
  param "pull" { default = 1, min = 0, max = 4 }
  local Dot = species "dot" { vars = { met = 0 } }
  local births = 0
  function scene.setup() for _ = 1, 200 do Dot:spawn { speed = 2 } end end
  function Dot:step(dt)
    for other in self:neighbors(2) do self.vel, self.met = self.vel + other.vel * params.pull * dt, self.met + 1 end
    self.speed = 2
    self:turn(math.random() - 0.5)
  end
  function scene.update()
    births = births + 1
    Dot:spawn { met = births }
    if world.steps == 40 then world:stop() end
  end`;

async function hashAtTheEnd(user: DrivenUser): Promise<string | undefined> {
  const { state } = await user.sees("the end of the run", (probe) => probe.stopped);
  if (!state.open.timing) await user.page.locator("#canvas").press("m");
  return (await user.sees("the hash", (probe) => probe.report?.hash)).report?.hash;
}

everywhere("a shared link gives the same run when it is opened, and on the desktop", async (user) => {
  await user.runs(DOT);
  await user.rewrite(WANDERERS);
  await user.page.keyboard.press("Control+Enter");
  await user.click("param/pull", 0.8);
  await user.click("menu/seed");
  await user.sees("the seed's box take the keys", (probe) => probe.focus);
  await user.page.keyboard.press("Control+a");
  await user.page.keyboard.type("9007199254740993\n");
  const { report } = await user.sees("the end", (probe) => probe.stopped && !probe.focus && probe.settled);
  const pull = Number(report?.params[1]?.value);
  assert(pull > 2);
  const original = await hashAtTheEnd(user);

  await user.visit(await user.shares());
  writeFileSync(join(scratch, "shared.lua"), WANDERERS);
  const expected = desktop("shared.lua", "--steps", "100", "--seed", "9007199254740993", "--set", `pull=${pull}`).hash;
  assert.deepEqual([original, await hashAtTheEnd(user)], [expected, expected]);
});

everywhere("a link of format 1 gives the run that version 0.1 gave", async (user) => {
  await user.visit(
    "#run=1H4sIAAAAAAAAA12QQWrEMAxFryK0SqAEShelhmx6jmw0ttIJOLKxZGYRcpveZC422NmU7sRH7334BwrtjA5vz98yxUr4hppq8S3LVGiHBTN5XhAOCLxSjQYzvMO5SEyeInwzFZhBM_uNFZauau_nImsVb1sSUM_Ck7LVPIwdcZrpIXA0kAPM0Nt0amVwAkv4g1-AcYOV4-qsFhl2svtUSELah3H8h1yNNQcyHkbYVnikEsPULArzDF9gd5YrdWqpuVnCpWkzMAd0-NlPs01-FN3Rx0CHH3ieL-Z1IwY9AQAAz",
  );
  assert.equal(await hashAtTheEnd(user), "79feb82074e318dd");
  assert.equal(await user.text("#name"), "bär.lua");
});

everywhere("a snapshot goes from the desktop to the browser, and back", async (user) => {
  writeFileSync(join(scratch, "wanderers.lua"), WANDERERS);
  const whole = desktop("wanderers.lua", "--steps", "100").hash;
  desktop("wanderers.lua", "--steps", "15", "--save", "start.throng");

  await user.visit();
  await user.opens("start.throng", readFileSync(join(scratch, "start.throng")));
  await user.sees("the snapshot's step", (probe) => probe.steps === 15 && probe.settled);
  await user.reads(".cm-content", /local births = 0/);
  await user.click("menu/step");
  await user.sees("one more", (probe) => probe.steps === 16);
  const { name, bytes } = await user.downloads("snapshot");
  writeFileSync(join(scratch, name), bytes);
  assert.equal(desktop("--load", name, "--steps", "100").hash, whole);

  await user.opens("cut.throng", bytes.subarray(0, 500));
  assert.equal((await user.sees("the refusal", (probe) => probe.log?.text.includes("cut.throng"))).steps, 16);
  await user.click("menu/play");
  assert.equal(await hashAtTheEnd(user), whole);
});

everywhere("an experiment on workers has the desktop's numbers", async (user) => {
  const source = `param "noise" { default = 1, min = 0, max = 9 }
    local sum = 0
    function scene.update() sum = sum + math.random() * params.noise end
    measure("sum", function() return sum end)`;
  writeFileSync(join(scratch, "noise.lua"), source);
  await user.visit(`${await linkTo(source)}&paused`);
  await user.sees("the scene", (probe) => probe.settled);
  await designs(user, { values: "2,5", repeats: 1, steps: 9 });
  await presses(user, "experiment/start");
  assert.deepEqual(
    meansOf(await awaitsRuns(user, 2), "sum"),
    [2, 5].map((noise) => desktop("noise.lua", "--seed=1", "--steps=9", `--set=noise=${noise}`).measures.sum),
  );
});

everywhere("My scenes, the theme and a pupil's answers outlast a quit", async (user) => {
  await user.runs(DOT, { name: "lasting.lua" });
  await user.append("-- größe");
  await user.page.click("#close-code");
  const link = await sharesQuestions(user, "Why?", "#start-paused");
  await user.visit(link);
  await user.page.locator("#canvas").press("d");
  await user.page.locator("html.light body").waitFor();
  await user.page.fill("#pupil", "Zoë");
  await user.page.fill("#answer-1", "Because\nit is.");

  await user.relaunches();
  await user.visit(link);
  await user.page.locator("html.light body").waitFor();
  await user.page.locator("#answer-1").waitFor();
  assert.equal(await user.page.inputValue("#answer-1"), "Because\nit is.");
  const { bytes } = await user.receives(() => user.page.click("#hand-in"));
  assert.match(bytes.toString(), /Zoë.*Why\?.*Because/s);

  await user.visit();
  await user.chooses("#show-my-scenes");
  await user.page.click("#my-scenes li:first-child > button:first-child");
  await user.sees("the kept scene", (probe) => probe.scene === "lasting.lua" && probe.settled);
  await user.reads(".cm-content", /-- größe/);
});

// These come last, because WebKit lets a worker that is ended in an endless loop go on using a core.
everywhere("Share's iframe runs and stops on another site, with storage of its own and a way out", async (user) => {
  const { driver } = user.browser;
  const kept = () => user.page.evaluate(() => Object.values(localStorage).join());
  await user.runs(`${DOT}\nbutton("Hang", function() while true do end end)`, { name: "framed.lua" });
  await user.append("-- by the teacher");
  await until("the teacher's scene kept", async () => (await kept()).includes("by the teacher"));
  await user.shares();
  const folder = mkdtempSync(join(scratch, "school"));
  const frame = (await user.page.inputValue("#frame")).replace("#", "?probe#");
  // In the corner, a point of the frame is the same point of the page. The drivers differ on which a mouse takes.
  writeFileSync(join(folder, "index.html"), `<!doctype html><body style="margin: 0">${frame}`);
  const school = await serve(folder, 0);
  try {
    await user.leaves(school.address.replace("localhost", "127.0.0.1"));
    await driver.switchTo().frame(0);
    await user.sees("it run", (probe) => Number(probe.steps) > 5);
    assert(!(await user.page.locator("header").isVisible()) && !(await user.page.locator("#code").isVisible()));
    assert.doesNotMatch(await kept(), /by the teacher/, "storage is not partitioned");
    await user.click("button/Hang");
    await user.page.click("#stop-stalled");
    await user.sees("it stop", (probe) => probe.fault && !probe.stalled);
    await user.click("menu/play");
    await user.sees("it start again", (probe) => probe.running && !probe.fault);

    await user.append("-- by a pupil");
    await user.page.locator("#leave-frame").focus();
    const link = await user.page.evaluate(() => document.querySelector<HTMLAnchorElement>("#leave-frame")?.hash);
    await user.visit(link);
    await user.reads(".cm-content", /by the teacher-- by a pupil/);
    assert.doesNotMatch(await kept(), /by a pupil/);
  } finally {
    school.close();
  }
});

everywhere("Stop ends a typed endless loop and names its line, and endless recursion is an error", async (user) => {
  await user.runs(DOT);
  await user.page.locator(".cm-content").press("Control+End");
  await user.page.keyboard.type("\nfunction Dot:step()\nwhile true do end end");
  await user.page.keyboard.press("Control+Enter");
  await user.sees("the scene hang", (probe) => probe.stalled);
  await user.page.click("#stop");
  await user.reads("#problems .error", new RegExp(`^Line ${NEXT_LINE + 1}: `));

  // Each call passes through C, and so uses the worker's own stack, whose size is the browser's choice.
  await user.rewrite(
    `${DOT}\nlocal function deeper() string.gsub("a", "a", deeper) end function scene.update() deeper() end`,
  );
  await user.page.click("#run");
  await user.reads("#problems .error", new RegExp(`^Line ${NEXT_LINE}: `));
  await user.rewrite(counting(2));
  await user.page.click("#run");
  await user.sees("the mended rule", (probe) => !probe.fault && probe.latest?.[3] === 2);
});

const only = process.env.THRONG_BROWSER;
const engines = ENGINES.filter((engine) => !only || engine === only);
assert(engines.length > 0, `THRONG_BROWSER is one of ${ENGINES.join(", ")}, not '${only}'.`);

// One browser at a time, and one profile for all its cases, since a launch costs more than most of them.
for (const engine of engines)
  test(engine, async (t) => {
    const user = await DrivenUser.arrive(() => launch(engine, join(scratch, engine)));
    t.after(() => user.browser.quit());
    for (const [name, body] of cases)
      await t.test(name, async () => {
        await body(user);
        await user.leaves();
      });
  });

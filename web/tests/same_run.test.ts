// The browser's engine against the desktop's.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { command } from "../tools/chromium";
import { desktop, scratch, User, type Summary } from "./support";

const scenesIn = (folder: string) => readdirSync(folder).filter((name) => name.endsWith(".lua"));

async function compare(page: Page, words: string[], files?: Record<string, Buffer>): Promise<void> {
  const { status, out, err } = await command(page, ["run", ...words, "--json"], files);
  assert.equal(status, 0, err);
  const essence = ({ hash, steps, rules, measures }: Summary) => ({ hash, steps, rules, measures });
  assert.deepEqual(essence(JSON.parse(out) as Summary), essence(desktop(...words)));
}

test("every built-in scene reaches the desktop's hash and measures", async (t) => {
  const user = await User.arrive(t);
  await user.visit();
  assert(scenesIn("scenes").length > 0);
  for (const file of scenesIn("scenes"))
    await t.test(file, () => compare(user.page, [file.replace(/\.lua$/, ""), "--steps", "60", "--seed", "7"]));
});

test("so does each kind of rule in the benchmarks", async (t) => {
  const user = await User.arrive(t);
  await user.visit();
  for (const file of scenesIn("tests/bench/scenes")) {
    const source = readFileSync(join("tests/bench/scenes", file));
    writeFileSync(join(scratch, file), source);
    await t.test(file, () => compare(user.page, [file, "--steps", "3"], { [file]: source }));
  }
});

test("and so do powers, and what only some builds of Lua have", async (t) => {
  const user = await User.arrive(t);
  await user.visit();
  const source = readFileSync("tests/scenes/powers.lua");
  writeFileSync(join(scratch, "powers.lua"), source);
  await compare(user.page, ["powers.lua", "--steps", "6"], { "powers.lua": source });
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

async function hashAtTheEnd(user: User): Promise<string | undefined> {
  const { state } = await user.sees("the end of the run", (probe) => probe.stopped);
  if (!state.open.timing) await user.page.locator("#canvas").press("m");
  return (await user.sees("the hash", (probe) => probe.report?.hash)).report?.hash;
}

test("a shared link gives the same run in another browser, and on the desktop", async (t) => {
  const author = await User.arrive(t);
  await author.visit("#scene=flock");
  await author.sees("the flock", (probe) => probe.settled);
  await author.rewrite(WANDERERS);
  await author.page.keyboard.press("Control+Enter");
  await author.click("param/pull", 0.8);
  await author.click("menu/seed");
  await author.sees("the seed's box take the keys", (probe) => probe.focus);
  await author.page.keyboard.press("Control+a");
  await author.page.keyboard.type("9007199254740993\n");
  const { report } = await author.sees("the end", (probe) => probe.stopped && !probe.focus && probe.settled);
  const pull = Number(report?.params[1]?.value);
  assert(pull > 2);
  const original = await hashAtTheEnd(author);
  await author.page.click("#share");
  await author.page.locator("#share-dialog").waitFor();
  const link = new URL(await author.page.inputValue("#link"));

  const friend = await User.arrive(t);
  await friend.visit(link.hash);
  writeFileSync(join(scratch, "shared.lua"), WANDERERS);
  const expected = desktop("shared.lua", "--steps", "100", "--seed", "9007199254740993", "--set", `pull=${pull}`).hash;
  assert.deepEqual([original, await hashAtTheEnd(friend)], [expected, expected]);
});

test("a snapshot goes from the desktop to the browser, and back", async (t) => {
  writeFileSync(join(scratch, "wanderers.lua"), WANDERERS);
  const whole = desktop("wanderers.lua", "--steps", "100").hash;
  desktop("wanderers.lua", "--steps", "15", "--save", "start.throng");

  const user = await User.arrive(t);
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

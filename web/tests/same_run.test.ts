// The browser's engine against the desktop's, at length. engines.test.ts compares more briefly in every browser.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compare, scenesIn, scratch, User } from "./support";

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

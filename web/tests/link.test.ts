// Writing and reading links, and sorting opened files. These need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { sortOut } from "../src/page/arrivals";
import { faultIn, toBeside, toFolder } from "../src/page/beside";
import type { Handout } from "../src/page/handout";
import { readAddress, writeLink } from "../src/page/link";

const run = { name: "flock.lua", source: "-- größe\n", seed: "7", settings: { sight: "4" } };
const handout: Handout = { layout: { about: true, plots: false, speed: 0.25 }, hideCode: true, paused: true };

test("a link to an unchanged built-in scene is short, and can be read by a person", () => {
  assert.equal(
    writeLink(run, handout, true),
    "scene=flock&seed=7&set=sight=4&layout=about,plots:false,speed:0.25&nocode&paused",
  );
});

test("a link gives back all that went in, with or without a sentence's punctuation after it", async () => {
  const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  const withFiles = { ...run, files: toBeside({ "maps/plan.png": everyByte }) };
  assert.deepEqual(toFolder(withFiles.files), { "maps/plan.png": everyByte });
  for (const after of ["", ".", ",", ").", "?", "!", "...", ";"]) {
    const shared = await readAddress(`#${writeLink(withFiles, handout)}${after}`);
    assert.deepEqual(shared, { kind: "shared", run: withFiles, handout });
    for (const value of [
      "4",
      "0.5",
      "a b.",
      "f(x)",
      "ask?",
      "a&b=c+d%",
      "x:",
      "end-",
      "größe",
      "",
      "a,",
      '"hi"',
      "<b>",
    ]) {
      const settings = { say: value };
      const read = await readAddress(`#${writeLink({ ...run, settings }, {}, true)}${after}`);
      assert.deepEqual(read, { kind: "built-in", name: "flock", seed: "7", settings }, value + after);
    }
  }
});

test("a packed run opens with the quote or angle bracket that closed it", async () => {
  for (const after of ["%22", "%3E.", ">"])
    assert.deepEqual(await readAddress(`#${writeLink(run)}${after}`), { kind: "shared", run });
});

test("a value that was typed into a link keeps its own brackets", async () => {
  const read = await readAddress("#scene=flock&set=rule=f(x)");
  assert.deepEqual(read, { kind: "built-in", name: "flock", seed: "1", settings: { rule: "f(x)" } });
});

test("nothing in a link is ignored in silence", async () => {
  assert.deepEqual((await readAddress("#scene=flock&sead=3&sight=4")).unknown, ["sead", "sight"]);
  const packed = `#run=1${gzipSync(JSON.stringify({ ...run, later: 1 })).toString("base64url")}z`;
  assert.deepEqual(await readAddress(`${packed}&seed=9&set=birds=5`), {
    kind: "shared",
    run: { ...run, seed: "9", settings: { sight: "4", birds: "5" } },
    unknown: ["later"],
  });
  await assert.rejects(readAddress("#scene=flock&paused=no"), /paused by itself/);
});

test("a file's path stays inside the scene's folder", () => {
  for (const path of ["../a.csv", "/a.csv", "a//b", "a/./b", "a\\b", ""]) assert(faultIn({ [path]: "" }), path);
  assert(faultIn({ a: "", "a/b": "" }));
  assert.equal(faultIn({ "Maße 1.csv": "", "tools/steer.lua": "" }), undefined);
});

test("of several files, the scene is the one that no other asks for", () => {
  function sorted(texts: Record<string, string>, open?: string) {
    const { scene, rest } = sortOut(toFolder(texts), (path) => texts[path] ?? "", open);
    return [scene, Object.keys(rest)];
  }
  const folder = { "my/fish.lua": 'require "tools.steer"', "my/tools/steer.lua": "", "my/a.csv": "" };
  assert.deepEqual(sorted(folder), ["my/fish.lua", ["tools/steer.lua", "a.csv"]]);
  assert.deepEqual(sorted({ "a.lua": "", "b.lua": "require('a')" }), ["b.lua", ["a.lua"]]);
  assert.deepEqual(sorted({ "a.lua": "" }, 'require "a"'), [undefined, ["a.lua"]]);
  assert.deepEqual(sorted({ "fish.lua": "" }, 'species "fish"'), ["fish.lua", []]);
  assert.throws(() => sorted({ "a.lua": "", "b.lua": "" }), /Both a\.lua and b\.lua/);
});

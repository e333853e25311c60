// What the editor offers where, from the project's real annotations.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Suggester } from "../src/editor/suggest";
import { readAnnotations } from "../tools/annotations";

const files = readdirSync("scripts/annotations").filter((name) => name.endsWith(".lua"));
const texts = files.map((name) => readFileSync(`scripts/annotations/${name}`, "utf8"));
const api = readAnnotations(texts);

const SCENE = `param "sight" { default = 4 }
local Fox = species "fox" { vars = { energy = 10, home = vec(1, 2) } }
local grass = field "grass" { cell = 1 }
function Fox:hunt() end
`;

const CASES: [before: string, offered: string, withheld: string][] = [
  ["", "species world vec measure ipairs", "Agent Species"],
  ["self.", "pos heading energy home", "turn size"],
  ["self:", "neighbors later hunt", "pos spawn"],
  ["self.vel:", "length limit", "neighbors"],
  ["self.pos:unit():", "rotate", "die"],
  ["vec(1, 2):", "dot", "polar"],
  ["vec.", "polar", "x"],
  ["Fox:", "spawn count", "gradient"],
  ["grass:", "gradient add", "spawn"],
  ["params.", "sight", "energy"],
  ["math.", "pow floor pi", "polar"],
  ["other.", "pos energy", "size"],
  ["world.", "size steps", "offset"],
  ["world { size = vec(1, 2), ", "wrap dt", "steps species"],
  ['species "hen" {\n  ', "radius max_speed", "wrap"],
  ["Fox:spawn { ", "speed energy", "max_speed"],
  ["world { size = vec(1, ", "params", "wrap"],
];

for (const [before, offered, withheld] of CASES)
  test(`after ${JSON.stringify(before)}`, () => {
    const names = new Suggester(api, SCENE + before).entries(SCENE + before).map((entry) => entry.name);
    assert.deepEqual(
      `${offered} ${withheld}`.split(" ").filter((name) => names.includes(name)),
      offered.split(" "),
    );
  });

test("no annotated function is missed", () => {
  const entries = [...api.globals, ...Object.values(api.classes).flatMap(({ members }) => members)];
  assert.equal(entries.filter(({ kind }) => kind !== "field").length, texts.join("\n").match(/^function /gm)?.length);
});

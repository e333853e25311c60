// Experiments on workers, against the desktop's sweep.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { awaitsRuns, designs, findingsIn, LAPTOP, meansOf, presses } from "./classroom_support";
import { scratch, User } from "./support";

const SCENE = `world { size = vec(20, 20), wrap = true }
param "noise" { default = 1, min = 0, max = 9 }
param "count" { default = 30, min = 1, max = 100, step = 1 }
local Dot = species "dot" {}
function scene.setup() for _ = 1, params.count do Dot:spawn { speed = require "pace" } end end
function Dot:step() self:turn((math.random() - 0.5) * params.noise) end
function scene.update()
  if world.steps ~= 7 then return end
  if params.noise == 3 then world:stop() end
  if params.noise == 4 then error '=a "bad", day' end
  while params.noise == 5 do end
  if params.noise == 6 then for _ = 1, 2e7 do end end
end
measure("order", function() return Dot:mean("heading"):length() end)`;

const PACE = "return 1.5";

async function arrive(user: User): Promise<void> {
  await user.runs(SCENE, { seed: "41", settings: { count: "12" }, files: { "pace.lua": PACE } });
  await user.page.click("#close-code");
  await presses(user, "menu/play");
}

function desktopTable(...options: string[]): string {
  writeFileSync(join(scratch, "test.lua"), SCENE);
  writeFileSync(join(scratch, "pace.lua"), PACE);
  const words = ["sweep", "./test.lua", "--seed=41", "--set=count=12", "--overwrite", ...options];
  const { status, stderr } = spawnSync(resolve("build/throng"), words, { cwd: scratch, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return readFileSync(join(scratch, "runs.csv"), "utf8");
}

const savesTable = async (user: User) =>
  (await user.receives(() => presses(user, "experiment/Save table"))).bytes.toString();

test("the table is the desktop's, with means, peaks, stops, errors and a module", async (t) => {
  const user = await User.arrive(t, LAPTOP);
  await arrive(user);
  await designs(user, { values: "1:12:1" });
  await presses(user, "experiment/start");
  await user.sees("the refusal", (probe) => findingsIn(probe).failure?.includes("from 0 to 9, not 12"));

  await designs(user, { values: "1:4:1", repeats: 3, steps: 50, summary: "peak" });
  await presses(user, "experiment/start");
  const findings = await awaitsRuns(user, 12);
  const table = await savesTable(user);
  assert.equal(table, desktopTable("--vary=noise=1:4:1", "--repeats=3", "--steps=50", "--summary=peak"));

  const [headings = [], ...rows] = table.split(/\r?\n/).map((line) => line.split(","));
  const peaks = rows.slice(3, 6).map((row) => Number(row[headings.indexOf("order (peak)")]));
  assert(Math.abs(Number(meansOf(findings, "order (peak)")[1]) - peaks.reduce((a, b) => a + b) / 3) < 1e-12);

  await designs(user, { summary: "stop" });
  const stops = await user.sees("the stops", (probe) => meansOf(findingsIn(probe), "last step").length > 0);
  assert.deepEqual(meansOf(findingsIn(stops), "last step"), [50, 50, 7, NaN]);
  const chart = await user.receives(() => presses(user, "experiment/Save chart"));
  assert.deepEqual([chart.name, chart.bytes.subarray(1, 4).toString()], ["test-sweep.png", "PNG"]);
});

test("Stop keeps the runs that are done, and Go on does the rest", async (t) => {
  const user = await User.arrive(t, LAPTOP);
  await arrive(user);
  await designs(user, { values: "1,6", repeats: 16, steps: 10 });
  await presses(user, "experiment/start");
  await user.sees("some runs", (probe) => findingsIn(probe).done >= 16);
  await presses(user, "experiment/stop");
  const { done } = findingsIn(await user.sees("the stop", (probe) => !findingsIn(probe).running));
  assert(done < 32);
  const [part, whole] = [await savesTable(user), desktopTable("--vary=noise=1,6", "--repeats=16", "--steps=10")];
  assert(whole.startsWith(part) && part.length < whole.length);
  await presses(user, "experiment/start");
  await awaitsRuns(user, 32);
  assert.equal(await savesTable(user), whole);
});

test("a run that loops for ever is ended, and costs only its row", async (t) => {
  const user = await User.arrive(t, LAPTOP);
  await arrive(user);
  await designs(user, { values: "5,1,2", repeats: 1, steps: 10 });
  await presses(user, "experiment/start");
  await awaitsRuns(user, 3);
  const [, endless, ...others] = (await savesTable(user)).split("\n");
  assert.match(endless ?? "", /^5,12,41,7,,"?timed out: a step took more than 10 s/);
  assert.deepEqual(others, desktopTable("--vary=noise=1,2", "--steps=10").split("\n").slice(1));
});

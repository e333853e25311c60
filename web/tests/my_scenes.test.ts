// My scenes, and the files beside a scene.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { DOT, User } from "./support";

async function namesKept(user: User): Promise<string[]> {
  await user.chooses("#show-my-scenes");
  const rows = user.page.locator("#my-scenes li > button:first-child");
  const names = await rows.evaluateAll((rows) => rows.map((row) => row.firstChild?.textContent ?? ""));
  await user.page.keyboard.press("Escape");
  return names.sort();
}

test("a new scene runs, can be renamed, and stays deleted", async (t) => {
  const user = await User.arrive(t);
  user.page.on("dialog", (dialog) => void dialog.accept());
  await user.visit();
  await user.chooses("#new");
  await user.sees("the fish", (probe) => probe.scene === "my scene.lua" && Number(probe.steps) > 1);
  await user.page.click("#name");
  await user.page.keyboard.type("Größe\n");
  await user.sees("the new name", (probe) => probe.scene === "Größe.lua" && probe.settled && !probe.fault);
  assert.match((await user.downloads("snapshot")).name, /^Größe-\d+\.throng$/);
  assert.deepEqual(await namesKept(user), ["Größe"]);

  await user.chooses("#show-my-scenes");
  await user.page.getByLabel("Delete Größe.lua").click();
  await user.page.keyboard.press("Escape");
  await user.click("param/sight", 0.9);
  await user.sees("the slider move", (probe) => Number(probe.report?.params[1]?.value) > 5);
  assert.deepEqual(await namesKept(user), []);
});

test("a snapshot that is opened four times is one scene, and Space goes on from it", async (t) => {
  const user = await User.arrive(t);
  await user.runs(DOT);
  await user.append("-- mine");
  await user.page.click("#run");
  await user.reads("#hint", /Ctrl\+Enter/);
  const { name, bytes } = await user.downloads("snapshot");
  for (let i = 0; i < 4; i++) {
    const { runs } = await user.sees("the run", () => true);
    await user.opens(name, bytes);
    await user.sees("the snapshot", (probe) => probe.runs > runs && probe.settled && !probe.running);
  }
  await user.page.keyboard.press("Space");
  await user.sees("it go on", (probe) => probe.running);
  assert.deepEqual(await namesKept(user), ["test"]);
  await user.shares();
  await user.reads("#share-warnings", /not from your snapshot/);
});

const READER = `${DOT}
local times = require "times"
function Dot:step() self.count = times * 1 end
measure("read", function() return #read_file "counts.csv" * times end)`;

const file = (name: string, text: string | Buffer) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const reads = (user: User, value: number) =>
  user.sees(`the measure at ${value}`, (probe) => !probe.fault && probe.latest?.[4] === value);

test("files beside a scene reach every worker, My scenes, links, zips and exports", async (t) => {
  const user = await User.arrive(t);
  user.page.on("dialog", (dialog) => void dialog.accept());
  await user.visit();
  await user.page.setInputFiles("#chooser", [file("times.lua", "return 3"), file("reader.lua", READER)]);
  await user.reads("#problems .error", /counts\.csv/);
  await user.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["1,2,3"], "counts.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await reads(user, 15);
  await user.opens("times.lua", Buffer.from("return 4"));
  await reads(user, 20);
  const outcome = await user.page.evaluate(async () => {
    const files = { "other.lua": new TextEncoder().encode('print(require "times")') };
    return (await window.throng?.command(["run", "other.lua", "--steps", "0"], files))?.out;
  });
  assert.match(outcome ?? "", /^4\n/);

  const snapshot = await user.downloads("snapshot");
  await user.page.reload();
  await reads(user, 20);
  await user.opens(snapshot.name, snapshot.bytes);
  await user.sees("the snapshot", (probe) => probe.settled && !probe.running);
  await user.page.keyboard.press("Space");
  await user.sees("it go on", (probe) => probe.running);
  await reads(user, 20);
  const zip = await user.downloads("scene");
  const link = await user.shares();
  await user.page.keyboard.press("Escape");
  await user.chooses("#show-my-scenes");
  const backup = await user.receives(() => user.page.click("#export"));
  await user.page.keyboard.press("Escape");
  await user.chooses("#show-files");
  await user.page.getByLabel("Remove counts.csv").click();
  await user.reads("#problems .error", /counts\.csv/);
  await user.page.close();

  const friend = await User.arrive(t);
  await friend.visit(link);
  await reads(friend, 20);
  await friend.opens(backup.name, backup.bytes.subarray(0, 200));
  await friend.reads("#notice-text", /not a whole export/);
  for (const news of [/Imported 1 scene\./, /Imported 0 scenes.*already had/]) {
    await friend.opens(backup.name, backup.bytes);
    await friend.reads("#my-scenes-news", news);
    await friend.page.keyboard.press("Escape");
  }
  await friend.opens(zip.name, zip.bytes);
  await friend.page.waitForURL(/#work=/);
  await reads(friend, 20);
  assert.deepEqual(await namesKept(friend), ["reader"]);
});

test("files that are too large for the store or a link are named, and the code is kept", async (t) => {
  const user = await User.arrive(t);
  await user.runs(DOT);
  await user.opens("large.png", randomBytes(6_000_000));
  await user.reads("#notice-text", /no room for the files/);
  await user.append("-- still kept");
  await user.page.waitForFunction(() => JSON.stringify(localStorage).includes("still kept"));
  await user.page.click("#share");
  await user.reads("#notice-text", /files beside this scene are too large for a link/);
});

test("the first kept change asks for lasting storage, and Safari's refusal is told", async (t) => {
  const user = await User.arrive(t);
  await user.page.addInitScript(() => {
    Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
    navigator.storage.persist = () => Promise.resolve(!Object.assign(window, { asked: true }).asked);
  });
  await user.runs(DOT);
  assert(!(await user.page.evaluate(() => "asked" in window)));
  await user.append("-- mine");
  await user.reads("#notice-text", /stay away for a week/);
  assert(await user.page.evaluate(() => "asked" in window));
});

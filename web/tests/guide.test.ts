// The lessons of docs/teaching.md, from the teacher's link to the page that is handed in. The speed is never changed.
// Where a lesson has a pupil watch for minutes, "Run until" ends the run, and experiments have fewer runs than a class's.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import * as act from "./classroom_support";
import { desktop, User } from "./support";

const GUIDE = readFileSync("docs/teaching.md", "utf8");
const blocksOf = (kind: string) =>
  Array.from(GUIDE.matchAll(new RegExp(`\`\`\`${kind}\n([^\`]*)`, "g")), ([, text = ""]) => text);

async function opensFromGallery(user: User, scene: string): Promise<void> {
  await act.presses(user, `gallery/${scene}`);
  const { report } = await user.sees(scene, (probe) => probe.scene === `${scene}.lua` && probe.settled && probe.report);
  assert(GUIDE.includes(`**${report?.title}**`), `The guide does not name ${report?.title}.`);
}

/** The teacher shares the lesson's questions, and a pupil opens the link in another browser. */
async function beginLesson(t: TestContext, lesson: number, scene: string, ...options: string[]): Promise<User> {
  const questions = blocksOf("text")[lesson - 1] ?? "";
  const teacher = await User.arrive(t, act.LAPTOP);
  await teacher.visit();
  await opensFromGallery(teacher, scene);
  const link = await act.sharesQuestions(teacher, questions, ...options);
  await teacher.page.close();
  const pupil = await User.arrive(t, act.LAPTOP);
  await pupil.visit(link);
  await pupil.sees(scene, (probe) => probe.settled);
  assert.deepEqual(await pupil.page.locator("#answers li").allTextContents(), questions.trim().split("\n"));
  await pupil.page.fill("#pupil", "Ada and Bo");
  return pupil;
}

function assertWithin(value: unknown, least: number, most: number): void {
  assert(Number(value) >= least && Number(value) <= most, `${String(value)} is not from ${least} to ${most}.`);
}

test("the guide calls the scenes' controls by their labels", () => {
  const scenes = ["flock", "vicsek", "segregation", "epidemic"].map((name) =>
    readFileSync(`scenes/${name}.lua`, "utf8"),
  );
  const rules = ["Don't crowd them", "Fly the way they fly", "Stay with them", "Everyone meets everyone"];
  for (const label of [...rules, "Noise, in radians", "Neighbours wanted alike, in percent", "Vaccinated, in percent"])
    assert(GUIDE.includes(`**${label}**`) && scenes.join().includes(`label = "${label}"`), label);
});

test("lesson 1: nobody leads", async (t) => {
  const pupil = await beginLesson(t, 1, "flock");
  await pupil.sees("birds on the move", (probe) => Number(probe.steps) > 30);
  await act.presses(pupil, "menu/zen");
  await pupil.page.locator("#worksheet").waitFor({ state: "hidden" });
  await act.presses(pupil, "menu/zen");
  await pupil.page.locator("#worksheet").waitFor();
  await act.presses(pupil, "world");
  await pupil.sees("a bird's view", (probe) => probe.report?.inspected);
  for (const rule of ["separate", "align", "cohere"]) {
    await act.presses(pupil, `param/${rule}`);
    await pupil.sees(`${rule} off`, (probe) => act.valueOf(probe, rule) === false);
  }
  await pupil.page.fill("#answer-1", "The flock falls apart.");

  await act.presses(pupil, "menu/gallery");
  await opensFromGallery(pupil, "vicsek");
  await act.enters(pupil, "controls/until", 1000);
  await act.sets(pupil, "noise", 3);
  await act.runsAgainTo(pupil, 1000);
  await act.designs(pupil, { vary: "noise", values: "1,5", repeats: 1, steps: 1000 });
  await act.presses(pupil, "experiment/start");
  const [calm, noisy] = act.meansOf(await act.awaitsRuns(pupil, 2), "order");
  assertWithin(calm, 0.9, 1);
  assertWithin(noisy, 0, 0.1);

  const page = await act.handsIn(pupil);
  assert.equal(await page.textContent("li p"), "The flock falls apart.");
  assert.deepEqual(await page.locator("h2").allTextContents(), [
    "Answers",
    "Flock (flock.lua)",
    "Order out of noise (vicsek.lua)",
  ]);
  assertWithin((await act.columnOf(page, 1, "order (end)")).at(-1), 0.3, 0.5);
  assert.deepEqual(await act.columnOf(page, 2, "noise"), ["1", "5"]);
  assert.equal(await page.locator("img").count(), 3);
});

test("lesson 2: mild wishes, divided town", async (t) => {
  const pupil = await beginLesson(t, 2, "segregation", "#start-paused", "#own-seed");
  await pupil.page.fill("#answer-1", "40%");
  for (const step of [1, 2]) {
    await act.presses(pupil, "menu/step");
    await pupil.sees(`step ${step}`, (probe) => probe.steps === step && !probe.running);
  }
  await act.enters(pupil, "controls/until", 40);
  await pupil.sees("the end", (probe) => probe.steps === 40 && !probe.running);
  for (const wish of [60, 80]) {
    await act.sets(pupil, "wish", wish);
    await act.runsAgainTo(pupil, 40);
  }
  const page = await act.handsIn(pupil);
  const [[seed = ""], alike] = [await act.columnOf(page, 0, "seed"), await act.columnOf(page, 0, "alike (end)")];
  assert.deepEqual(await act.columnOf(page, 0, "wish"), ["30", "60", "80"]);
  assertWithin(alike[0], 70, 80);
  assertWithin(alike[1], 90, 100);
  assertWithin(alike[2], 45, 60);
  const expected = Number(desktop("segregation", "--seed", seed, "--steps", "40").measures.alike);
  assertWithin(alike[0], expected - 1e-3, expected + 1e-3);
});

test("lesson 3: change the rules", async (t) => {
  const pupil = await beginLesson(t, 3, "epidemic");
  await act.presses(pupil, "param/mixed");
  await act.sets(pupil, "vaccinated", 70);
  await act.enters(pupil, "controls/until", 5);
  assertWithin((await act.runsAgainTo(pupil, 100)).latest?.[4], 0, 30);

  await pupil.reads(".cm-content", /function Person:step/);
  await pupil.page.locator(".cm-line", { hasText: "if params.mixed then" }).click({ position: { x: 2, y: 4 } });
  await pupil.page.keyboard.press("Home");
  const change = blocksOf("lua")[1] ?? "";
  await pupil.page.keyboard.insertText(change);
  await pupil.page.click("#run");
  await pupil.page.click("#close-code");
  await act.runsAgainTo(pupil, 100);

  await act.designs(pupil, { vary: "vaccinated", values: "0,80", repeats: 1, steps: 1000, summary: "peak" });
  await act.presses(pupil, "experiment/start");
  const [without, withMost] = act.meansOf(await act.awaitsRuns(pupil, 2), "sick (peak)");
  assertWithin(without, 700, 1400);
  assertWithin(withMost, 10, 60);

  await pupil.page.reload();
  await pupil.sees("the changed scene", (probe) => probe.settled);
  const page = await act.handsIn(pupil);
  assert((await page.textContent("pre"))?.includes(change.trim()));
  assert((await act.columnOf(page, 0, "code version")).includes("2"));
  assert.deepEqual(await act.columnOf(page, 1, "sick (peak)"), [String(without), String(withMost)]);
});

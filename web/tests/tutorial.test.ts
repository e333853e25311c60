// docs/tutorial.md inside the site, from its first step to its last, at the default speed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { awaitsRuns, designs, LAPTOP, meansOf, presses } from "./classroom_support";
import { host, User } from "./support";

const FILES = Array.from(
  readFileSync("docs/tutorial.md", "utf8").matchAll(/```lua\n([^`]*)/g),
  ([, code = ""]) => code,
);
const STEP = "#steps section:not([hidden])";

test("each step opens with a click and runs, and the last one's experiment answers its question", async (t) => {
  const user = await User.arrive(t, LAPTOP);
  await user.visit();
  await user.chooses("#show-tutorial");
  for (const [i, file] of FILES.entries()) {
    await user.page.click("#tutorial-next");
    const marked = await user.page.locator(`${STEP} mark`).count();
    assert(i === 0 || (marked > 0 && marked <= 6), `Step ${i + 1} changes ${marked} lines.`);
    assert.equal(`${(await user.page.locator(`${STEP} pre > *`).allTextContents()).join("\n")}\n`, file);
    for (const picture of await user.page.locator(`${STEP} img`).all()) {
      await picture.scrollIntoViewIfNeeded();
      await picture.evaluate((image: HTMLImageElement) => image.decode());
    }
    await user.page.click(`${STEP} button`);
    const { agents, fault } = await user.sees(
      `step ${i + 1} run`,
      (probe) => probe.scene === `sky-${i + 1}.lua` && probe.settled && Number(probe.steps) > 10,
    );
    assert.equal(fault, undefined);
    assert(i < 3 ? agents === 1 : Number(agents) > 450);
  }
  assert.equal((await user.downloads("scene")).bytes.toString(), FILES.at(-1));

  await user.page.click("#close-code");
  await designs(user, { vary: "alarm", values: "0,10", repeats: 1 });
  await presses(user, "experiment/start");
  const [unaware = 0, alarmed = 0] = meansOf(await awaitsRuns(user, 2), "birds");
  assert(unaware < 470 && alarmed > 490, `${unaware} and ${alarmed} birds are left.`);
});

test("by keyboard on a tablet, a step opens, and a pupil's change outlasts opening it again", async (t) => {
  const user = await User.arrive(t, { viewport: { width: 820, height: 1180 }, hasTouch: true });
  await user.page.goto(`${host.address}?probe&tutorial`);
  await user.page.locator("#tutorial-next").press("Enter");
  await user.page.keyboard.press("Tab");
  await user.page.keyboard.press("Enter");
  await user.sees("one bird", (probe) => probe.agents === 1);
  await user.append("-- mine");
  await user.page.reload();
  await user.reads(`${STEP} h3`, /One bird/);
  await user.reads(".cm-content", /-- mine/);
  await user.page.tap(`${STEP} button`);
  await user.page.locator(".cm-content", { hasNotText: "-- mine" }).waitFor();
  await user.chooses("#show-my-scenes");
  assert.equal(await user.page.locator("#my-scenes li").count(), 2);
});

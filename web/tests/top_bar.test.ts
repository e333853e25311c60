// The top bar and its dialogs, from a phone to a projector.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DOT, User } from "./support";

const DIALOGS = ["#share", "#show-downloads", "#show-my-scenes", "#show-files", "#name"];

/** What in this part of the page is off the screen's side, or too small for a finger or an eye. */
function faultsIn(user: User, part: string, touch: boolean): Promise<string[]> {
  return user.page.locator(part).evaluate((part, touch) => {
    const shown = [part, ...part.querySelectorAll("*")].filter((each) => each.checkVisibility());
    return shown.flatMap((each) => {
      const { left, right, width, height } = each.getBoundingClientRect();
      const isTarget = each.matches("button, a, label, input:not([type=checkbox])");
      const faults = [
        (left < 0 || right > innerWidth) && "is off the screen",
        touch && isTarget && Math.min(width, height) < 44 && "is a small target",
        touch && parseFloat(getComputedStyle(each).fontSize) < 14 && "has small text",
      ];
      return faults.flatMap((fault) => (fault ? `${each.id || each.tagName} ${fault}` : []));
    });
  }, touch);
}

for (const [hasTouch, ...sizes] of [
  [true, [390, 720], [820, 1180]],
  [false, [1366, 768], [1920, 1080]],
] as const)
  test(`the top bar and the dialogs fit ${sizes.map((size) => size.join(" × ")).join(" and ")}`, async (t) => {
    const user = await User.arrive(t, { hasTouch });
    await user.runs(DOT, { name: `${"a_long_name_".repeat(5)}.lua`, files: { "counts.csv": "1" } });
    await user.page.click("#stop");
    await user.append("-- kept");
    for (const [width, height] of sizes) {
      await user.page.setViewportSize({ width, height });
      for (const part of ["header", "#toolbar"]) assert.deepEqual(await faultsIn(user, part, hasTouch), []);
      for (const opener of DIALOGS) {
        await user.chooses(opener);
        assert.deepEqual(await faultsIn(user, "dialog[open]", hasTouch), [], opener);
        await user.page.keyboard.press("Escape");
      }
    }
  });

test("the keyboard reaches a dialog through the folded menu, and always shows where it is", async (t) => {
  const user = await User.arrive(t, { viewport: { width: 820, height: 600 } });
  await user.runs(DOT);
  await user.page.focus("#home");
  const path = [];
  for (const key of ["Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Tab", "Enter", "Escape"]) {
    await user.page.keyboard.press(key);
    const focused = user.page.locator(":focus");
    assert.equal(await focused.evaluate((part) => getComputedStyle(part).outlineStyle), "solid");
    path.push(await focused.innerText());
  }
  assert.deepEqual([path[1], path[4], ...path.slice(-2)], ["Menu", "New scene", "Close", "Menu"]);
});

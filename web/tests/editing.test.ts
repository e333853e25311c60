// The editor and the run beside it: which code runs, and which error shows.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { counting, DOT, linkTo, NEXT_LINE, User } from "./support";

test("the code is one click away, and opens at the rules", async (t) => {
  const user = await User.arrive(t);
  const padding = "\n".repeat(100);
  await user.visit(await linkTo(`${DOT}${padding}-- The rule.\nfunction Dot:step() end${padding}`));
  await user.sees("the scene", (probe) => probe.settled);
  assert.equal((await user.page.locator("#canvas").boundingBox())?.width, 1280);
  await user.page.click("#show-code");
  await user.reads(".cm-activeLine", /The rule/);
  await user.page.waitForFunction(() => {
    const [line, editor] = [".cm-activeLine", "#editor"].map((part) =>
      document.querySelector(part)?.getBoundingClientRect(),
    );
    return line && editor && line.top >= editor.top && line.top < editor.top + 60;
  });
});

test("Restart and Play take the code on the screen, and a snapshot says that it lacks it", async (t) => {
  const user = await User.arrive(t);
  await user.runs(counting(1));
  await user.rewrite(counting(2));
  await user.reads("#hint", /not run yet/);
  await user.downloads("snapshot");
  await user.reads("#notice-text", /without your latest changes/);
  await user.click("menu/restart");
  const { runs } = await user.sees("the second rule", (probe) => probe.latest?.[3] === 2);

  await user.click("menu/play");
  await user.sees("the pause", (probe) => probe.settled && !probe.running);
  await user.rewrite(counting(3));
  await user.click("menu/play");
  assert.equal((await user.sees("the third rule", (probe) => probe.latest?.[3] === 3)).runs, runs);
  await user.reads("#hint", /Ctrl\+Enter/);
});

const HANGING = {
  "a button": 'button("Go", function()\n  while true do end end)',
  "scene.draw": 'local on button("Go", function() on = true end) function scene.draw()\n  while on do end end',
};

for (const [where, code] of Object.entries(HANGING))
  test(`Stop names the line of a loop in ${where}, and Download says why it has no snapshot`, async (t) => {
    const user = await User.arrive(t);
    await user.runs(`${DOT}\n${code}`);
    await user.click("button/Go");
    await user.sees("the scene hang", (probe) => probe.stalled);
    await user.page.click("#stop");
    await user.reads("#problems .error", new RegExp(`^Line ${NEXT_LINE + 1}: `));
    await user.chooses("#show-downloads");
    await user.page.click("#download-snapshot");
    await user.reads("#notice-text", /no snapshot, because the run was ended/);
    assert.equal((await user.downloads("picture")).bytes.toString("latin1", 1, 4), "PNG");
  });

test("a setting that stops the scene from starting can be cleared, for good", async (t) => {
  const user = await User.arrive(t);
  await user.visit(await linkTo(`${DOT}\nparam "n" { default = 1 } assert(params.n < 5)`, { settings: { n: "9" } }));
  await user.reads("#blocked", /n = 9/);
  await user.page.click("#clear-settings");
  await user.sees("it run", (probe) => probe.running);
  await user.page.waitForFunction(() => history.state !== null);
  await user.page.reload();
  await user.sees("it run again", (probe) => probe.running);
  assert(await user.page.locator("#blocked").isHidden());
});

test("several lines that come as one input go in at the cursor, and nothing else changes", async (t) => {
  const user = await User.arrive(t);
  let expected = readFileSync("scenes/epidemic.lua", "utf8");
  await user.visit("#scene=epidemic&paused");
  await user.sees("the scene", (probe) => probe.settled);
  await user.showsCode();
  await user.page.locator(".cm-content").focus();
  await user.page.keyboard.press("Control+End");
  for (const lines of ["-- one\n-- two\n", "\nif true then\n  print(1)\nend\n", "a = 1\n\n\nb = 2"]) {
    await user.page.keyboard.insertText(lines);
    expected += lines;
  }
  assert.equal((await user.downloads("scene")).bytes.toString(), expected);
});

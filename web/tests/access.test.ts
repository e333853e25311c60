// The view as a keyboard, a screen reader and a phone get it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DOT, linkTo, User } from "./support";

const POND = `scene { title = "Pond", about = "<b>Ripples</b> spread." }
${DOT}
param "size" { default = 2, min = 0, max = 10, step = 1, label = "Size <i>" }
param "calm" { default = false }
button("Hatch", function() Dot:spawn { count = 4 } end)`;

async function open(user: User): Promise<void> {
  await user.visit(await linkTo(POND));
  await user.sees("the scene", (probe) => probe.settled);
}

const valueIs = (user: User, param: number, value: unknown) =>
  user.sees(`the value ${String(value)}`, (probe) => probe.report?.params[String(param)]?.value === value);

test("a screen reader gets the text and the measures, and works the controls", async (t) => {
  const user = await User.arrive(t);
  await open(user);
  const region = (name: string) => user.page.getByRole("region", { name, exact: true });
  await region("About").getByText("<b>Ripples</b> spread.").waitFor();
  assert.equal(await user.page.locator("#mirror :is(b, i)").count(), 0);

  await region("Controls").getByRole("button", { name: "Hatch" }).dispatchEvent("click");
  await region("Plots").getByText("Count: 4").waitFor();
  await region("Controls").getByRole("switch", { name: "Calm", checked: false }).dispatchEvent("click");
  await region("Controls").getByRole("switch", { name: "Calm", checked: true }).waitFor();
  const slider = user.page.getByRole("slider", { name: "Size <i>" });
  await slider.fill("21");
  await valueIs(user, 1, 3);
  await slider.and(user.page.locator('[aria-valuetext="3"]')).waitFor();

  await user.page.getByRole("textbox", { name: "Size <i>" }).fill("11");
  await user.page.keyboard.press("Enter");
  await user.page.getByRole("status").getByText("The most is 10.").waitFor();
});

test("Tab goes through every control and then leaves the view", async (t) => {
  const user = await User.arrive(t);
  await open(user);
  await user.showsCode();
  await user.page.focus("#canvas");
  const { keyboard } = user.page;
  const reached = new Set<string>();
  for (;;) {
    await keyboard.press("Tab");
    const id = await user.page.evaluate(() => (document.activeElement as HTMLElement).dataset.id);
    if (!id) break;
    assert(!reached.has(id), `${id} came twice`);
    reached.add(id);
    if (id === "param/size/value") await keyboard.type("7");
    if (id === "param/size") await keyboard.press("ArrowRight");
    if (id === "param/calm") await keyboard.press("Space");
  }
  await valueIs(user, 1, 8);
  const { widgets, running } = await valueIs(user, 2, true);
  assert(running, "Space was the switch's");
  assert.deepEqual(
    Object.keys(widgets).filter((id) => !reached.has(id) && !/^world$|\/scroll$/.test(id)),
    [],
  );
  assert.equal(await user.page.locator("#view :focus").count(), 0);
});

test("on a phone, a tapped box is a real one that outlasts the keyboard, and Zen has a way back", async (t) => {
  const user = await User.arrive(t, { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true });
  const tap = async (widget: string) => {
    const { x, y } = await user.place(widget);
    await user.page.touchscreen.tap(x, y);
  };
  await open(user);
  await tap("menu/panel.controls");
  const box = user.page.getByRole("textbox", { name: "Size <i>" });
  await box.tap();
  await user.page.setViewportSize({ width: 390, height: 400 });
  await user.sees("the smaller view", (probe) => (probe.widgets["menu/play"]?.y ?? 999) < 400);
  await user.page.keyboard.insertText("6");
  assert(((await box.boundingBox())?.height ?? 0) >= 44);
  await user.page.keyboard.press("Enter");
  await valueIs(user, 1, 6);

  await user.page.setViewportSize({ width: 390, height: 720 });
  await user.sees("the larger view", (probe) => (probe.widgets["menu/play"]?.y ?? 0) > 400);
  await tap("menu/more");
  await tap("menu/zen");
  await user.page.locator("header").waitFor({ state: "hidden" });
  await user.page.getByRole("button", { name: "Leave Zen mode" }).waitFor();
  await tap("menu/zen");
  await user.page.locator("header").waitFor();
});

test("a Russian key chooses the theme, which is remembered, and only keys that arrive are listed", async (t) => {
  const user = await User.arrive(t);
  await open(user);
  for (const repeat of [false, true])
    await user.page.dispatchEvent("#canvas", "keydown", { key: "в", code: "KeyD", repeat });
  await user.page.press("#canvas", "?");
  const keys = user.page.getByRole("region", { name: "Dialog" });
  await keys.getByText("D: Light theme").waitFor();
  assert.doesNotMatch((await keys.textContent()) ?? "", /Ctrl\+[Q=-]|F11/);
  await user.page.reload();
  await user.page.locator("html.light body").waitFor();
});

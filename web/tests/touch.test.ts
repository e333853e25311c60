// Fingers, and screens from a tablet to a projector.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { DOT, User } from "./support";

const onTablet = (t: TestContext) => User.arrive(t, { viewport: { width: 1180, height: 820 }, hasTouch: true });

test("a finger drags the world, two zoom it, and a tap inspects", async (t) => {
  const user = await onTablet(t);
  await user.runs(DOT);
  const start = await user.findsRed(() => true);
  await user.swipes([400, 200, 460, 280]);
  const { x, y, width } = await user.findsRed((dot) => Math.hypot(dot.x - start.x - 60, dot.y - start.y - 80) < 3);

  await user.swipes([x - 40, y, x - 80, y], [x + 40, y, x + 80, y]);
  const near = await user.findsRed((dot) => Math.abs(dot.width / width - 2) < 0.2);
  assert(Math.hypot(near.x - x, near.y - y) < 4);
  assert.equal((await user.sees("the panels", () => true)).report?.inspected, undefined);

  await user.page.touchscreen.tap(near.x, near.y);
  await user.sees("the inspector", (probe) => probe.report?.inspected?.id === 1);
});

test("a finger moves a slider, and scrolls the gallery without opening a scene", async (t) => {
  const user = await onTablet(t);
  await user.runs(`${DOT}\nparam "size" { default = 0, min = 0, max = 10 }`);
  const [from, to] = [await user.place("param/size", 0.05), await user.place("param/size", 1)];
  await user.swipes([from.x, from.y, to.x + 20, to.y]);
  await user.sees("the slider's end", (probe) => probe.report?.params[1]?.value === 10);

  await user.page.tap("#home");
  const tile = await user.place("gallery/ants");
  await user.swipes([tile.x, tile.y + 60, tile.x, tile.y]);
  const after = await user.sees("the gallery move", (probe) => {
    const rect = probe.widgets["gallery/ants"];
    return rect && rect.y + rect.h / 2 < tile.y - 70;
  });
  assert(after.state.gallery);
});

test("a finger that is 20 pixels beside the divider's grip still drags it", async (t) => {
  const user = await onTablet(t);
  await user.runs(DOT);
  const bar = await user.page.locator("#divider").boundingBox();
  assert(bar);
  const [x, y] = [bar.x + bar.width / 2, bar.y + bar.height / 2];
  const partAt = (x: number) => user.page.evaluate(({ x, y }) => document.elementFromPoint(x, y)?.id, { x, y });
  assert.deepEqual([await partAt(x - 20), await partAt(x + 20)], ["divider", "divider"]);
  await user.swipes([x + 20, y, 590, y]);
  await user.page.locator('#divider[aria-valuenow="50"]').waitFor();
});

for (const [width, height] of [
  [768, 1024],
  [1024, 600],
  [1366, 768],
  [3840, 2160],
] as const)
  test(`at ${width} × ${height} every part is on the screen, and none covers another`, async (t) => {
    const user = await User.arrive(t, { viewport: { width, height } });
    await user.runs(DOT, { name: `${"a_long_name_".repeat(5)}.lua` });
    await user.reads(".cm-content", /species/);
    const boxes = await user.page
      .locator("header button, #toolbar button, #canvas, #editor")
      .filter({ visible: true })
      .evaluateAll((parts) =>
        parts.map(
          (part) => ({ id: part.id, ...(part.getBoundingClientRect().toJSON() as object) }) as DOMRect & { id: string },
        ),
      );
    for (const a of boxes) {
      assert(a.left >= 0 && a.top >= 0 && a.right <= width && a.bottom <= height + 1 && a.width > 30, a.id);
      if (a.id === "canvas" || a.id === "editor") assert(a.width >= 380 && a.height >= 300, a.id);
      for (const b of boxes.filter((other) => other !== a))
        assert(a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top, `${a.id} and ${b.id}`);
    }
    for (const button of ["gallery", "play", "panel.code", "help"]) await user.place(`menu/${button}`);
  });

// Handing a scene out: links, QR codes and frames.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import readQr from "jsqr";
import { readAddress } from "../src/page/link";
import { serve } from "../tools/server";
import { DOT, host, linkTo, scratch, User } from "./support";

async function scan(user: User): Promise<string | undefined> {
  const picture = (await user.page.locator("#qr").screenshot()).toString("base64");
  const { data, width, height } = await user.page.evaluate(async (picture) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${picture}` });
    await image.decode();
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context?.drawImage(image, 0, 0);
    return { data: context?.getImageData(0, 0, width, height).data.join() ?? "", width, height };
  }, picture);
  return readQr(Uint8ClampedArray.from(data.split(","), Number), width, height)?.data;
}

async function seedOf(user: User): Promise<string> {
  await user.sees("the scene", (probe) => probe.settled);
  const link = await readAddress(await user.shares());
  await user.page.keyboard.press("Escape");
  assert(link.kind === "built-in");
  return link.seed;
}

test("a link keeps the layout, hides the code, starts paused, and gives each pupil a lasting seed", async (t) => {
  const teacher = await User.arrive(t);
  await teacher.visit("#scene=ants");
  await teacher.sees("ants", (probe) => probe.settled);
  assert(await teacher.page.locator("#code").isHidden());
  await teacher.page.locator("#canvas").press("m");
  await teacher.sees("the timing panel", (probe) => probe.state.open.timing);
  const link = await teacher.shares("#hide-code", "#start-paused", "#own-seed");
  assert(link.startsWith("#scene=ants&") && link.length < 80, link);
  assert.equal(await scan(teacher), host.address + link);
  await teacher.page.close();

  const seeds = [];
  for (const pupil of [await User.arrive(t), await User.arrive(t)]) {
    await pupil.visit(link);
    await pupil.page.locator("#canvas").press("e");
    const { steps, running, state } = await pupil.sees("the scene", (probe) => probe.settled);
    assert.deepEqual([steps, running, state.open.timing], [0, false, true]);
    seeds.push(await seedOf(pupil));
    assert.equal(await pupil.page.locator("#code, #show-code").filter({ visible: true }).count(), 0);
    await pupil.page.goto("about:blank");
    await pupil.visit(link);
    assert.equal(await seedOf(pupil), seeds.at(-1));
  }
  assert.notEqual(seeds[0], seeds[1]);
});

test("where a link hides the code, neither the view's menu nor an error offers it", async (t) => {
  const user = await User.arrive(t);
  await user.visit(`${await linkTo(`${DOT}\nfunction scene.update() error "too many" end`)}&nocode`);
  await user.page.getByText("The link hides the code.").waitFor({ state: "attached" });
  const { widgets } = await user.sees("the error", (probe) => probe.fault);
  assert.deepEqual([widgets["menu/panel.code"], widgets["fault/Show the code"]], [undefined, undefined]);
});

test("Share takes a value that was only typed, and says what its link cannot hold", async (t) => {
  const user = await User.arrive(t);
  await user.visit(`${await linkTo(DOT)}&sead=3.`);
  await user.reads("#notice-text", /does not know 'sead'/);
  await user.click("menu/seed");
  await user.sees("the seed's box take the keys", (probe) => probe.focus);
  await user.page.keyboard.type("42");
  const link = await readAddress(await user.shares());
  assert.equal(link.kind === "shared" && link.run.seed, "42");
  assert.equal(await user.text("#share-warnings"), "");
  await user.page.keyboard.press("Escape");

  await user.page.locator("#canvas").press("t");
  await user.click("tool/Wall");
  await user.page.mouse.move(640, 200);
  await user.page.mouse.down();
  await user.page.mouse.move(720, 260, { steps: 3 });
  await user.page.mouse.up();
  await user.append(`--[[${randomBytes(2500).toString("hex")}]] if then`);
  await user.shares();
  await user.reads("#share-warnings", /does not hold walls/);
  await user.reads("#share-warnings", /does not start.*test\.lua:5/);
  await user.reads("#qr-note", /too long for a QR code/);
  assert(await user.page.locator("#qr").isHidden());
});

/** A teacher's long page, on another origin, with a link before the frame and one after it. */
async function visitFrame(t: TestContext, user: User, hash: string): Promise<User> {
  const folder = mkdtempSync(join(scratch, "school"));
  const frame = `<iframe src="${host.address}?probe#embed&${hash.slice(1)}" width="100%" height="540"></iframe>`;
  const page = `<a id=before href=#>Before</a>${frame}<a id=after href=#>After</a><p style="height: 200vh">`;
  writeFileSync(join(folder, "index.html"), `<!doctype html>${page}`);
  const school = await serve(folder, 0);
  t.after(() => school.close());
  await user.page.goto(school.address);
  const pupil = new User(user.page, user.page.frames()[1]);
  await pupil.sees("it run", (probe) => Number(probe.steps) > 1);
  return pupil;
}

test("work gets out of a frame that has no storage, and Tab gets through it", async (t) => {
  const user = await User.arrive(t);
  await user.page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", { get: () => JSON.parse("") as never }),
  );
  const source = `${DOT}\nparam "size" { default = 0, min = 0, max = 10, step = 10 }`;
  const pupil = await visitFrame(t, user, await linkTo(source));
  await pupil.click("param/size", 0.95);
  await pupil.sees("the slider move", (probe) => probe.report?.params[1]?.value === 10);
  await pupil.append("-- my idea");

  await user.page.focus("#before");
  for (let presses = 0; !(await user.page.evaluate(() => document.activeElement?.id === "after")); presses++) {
    assert(presses < 80, "Tab is trapped");
    await user.page.keyboard.press("Tab");
    await pupil.frame.evaluate(() => new Promise(requestAnimationFrame));
  }

  await pupil.frame.click("#frame-downloads");
  const { bytes } = await pupil.receives(() => pupil.frame.click("#download-scene"));
  assert.equal(bytes.toString(), `${source}\n-- my idea`);
  const [tab] = await Promise.all([user.page.context().waitForEvent("page"), pupil.frame.click("#leave-frame")]);
  await tab.waitForURL(/#/, { waitUntil: "commit" });
  const link = await readAddress(new URL(tab.url()).hash);
  assert(link.kind === "shared");
  assert.deepEqual([link.run.source, link.run.settings], [bytes.toString(), { size: "10" }]);
});

test("a swipe over a frame scrolls the page, until the frame has been tapped", async (t) => {
  const user = await User.arrive(t, { viewport: { width: 820, height: 700 }, hasTouch: true });
  const pupil = await visitFrame(t, user, await linkTo(DOT));
  await user.swipes([600, 300, 600, 220]);
  await user.page.waitForFunction(() => scrollY > 30);
  await pupil.frame.tap("#cover");
  await pupil.frame.locator("#cover").waitFor({ state: "hidden" });
  const { x, y } = await pupil.place("menu/play");
  await user.page.touchscreen.tap(x, y);
  await pupil.sees("the pause", (probe) => !probe.running);
});

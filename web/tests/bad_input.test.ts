// Damaged links, hostile text, greedy scenes and unwilling browsers.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { readAddress } from "../src/page/link";
import { DOT, host, linkTo, User } from "./support";

const packed = (text: string) => `#run=1${gzipSync(text).toString("base64url")}z`;

test("a link that is cut anywhere is refused", async () => {
  const link = await linkTo(DOT);
  assert.equal((await readAddress(link)).kind, "shared");
  for (let length = 2; length < link.length; length++)
    await assert.rejects(readAddress(link.slice(0, length)), /cut short/, `at ${length}`);
});

test("a bad link gets a plain message, and the open scene goes on", async (t) => {
  const user = await User.arrive(t);
  await user.runs(DOT);
  await user.append("-- still here");
  const link = await linkTo(DOT);
  const refusals: [string, RegExp][] = [
    [link.slice(0, -20), /cut short/],
    [`#run=1${"A".repeat(100_000)}`, /too large/],
    [link.slice(0, -4), /cut short/],
    [packed(" ".repeat(30_000_000)), /too large/],
    [packed('{"source": 5}'), /damaged/],
    [link.replace("run=1", "run=2"), /newer Throng/],
    ["#scene=<b>nothing</b>", /no scene called '<b>nothing<\/b>'/],
    ["#scene=flock&seed=many", /whole number/],
    ["#work=elsewhere", /another browser/],
  ];
  for (const [hash, message] of refusals) {
    await user.page.evaluate((hash) => (location.hash = hash), hash);
    await user.reads("#notice-text", message);
    await user.page.click("#notice-close");
  }
  await user.sees("the scene go on", (probe) => probe.running && probe.scene === "test.lua");
  await user.page.reload();
  await user.reads(".cm-content", /still here/);

  await user.visit("#scene=flock&set=sihgt=2");
  await user.reads("#problems", /'sihgt'.*'sight'/);
});

test("a scene too long for a link says so", async (t) => {
  const user = await User.arrive(t);
  await user.visit();
  await user.opens(
    "long.lua",
    Buffer.from(`${DOT}\n--[[\n${randomBytes(60_000).toString("hex").replace(/.{80}/g, "$&\n")}]]`),
  );
  await user.sees("it run", (probe) => probe.settled);
  await user.page.click("#share");
  await user.reads("#notice-text", /too long for a link/);
});

test("a scene's words never become markup", async (t) => {
  const user = await User.arrive(t);
  const markup = "<img id=injected src=x onerror=window.injected=1>";
  await user.visit(
    await linkTo(
      `scene { title = "${markup}", about = "${markup}" } print "${markup}"
       param "p" { default = "${markup}" }
       function scene.update() error "${markup}" end`,
      { name: `${markup}.lua` },
    ),
  );
  await user.reads("#problems", new RegExp(markup));
  assert((await user.page.title()).includes(markup));
  await user.append("-- kept");
  await user.page.click("#show-my-scenes");
  await user.reads("#my-scenes", new RegExp(markup));
  assert.equal(await user.page.evaluate(() => "injected" in window), false);
  assert.equal(await user.page.locator('img[src="x"]').count(), 0);
});

const GREEDY = {
  strings: 'local all = {} function scene.update() while true do all[#all + 1] = ("x"):rep(4096):rep(4096) end end',
  agents: "function scene.update() while true do Dot:spawn {} end end",
  calls: 'local function again() return (("x"):gsub(".", again)) end scene.update = again',
};

for (const [what, code] of Object.entries(GREEDY))
  test(`endless ${what} end with a message, and the editor keeps its code`, async (t) => {
    const user = await User.arrive(t);
    await user.runs(DOT);
    await user.append(code);
    await user.page.keyboard.press("Control+Enter");
    await user.reads("#problems .error", /memory|more agents|stack overflow|calls itself/);
    assert.equal((await user.downloads("scene")).bytes.toString(), `${DOT}\n${code}`);
    await user.rewrite(DOT);
    await user.click("menu/restart");
    await user.page.click("#run");
    await user.sees("it run again", (probe) => probe.running && !probe.fault && probe.agents === 1);
  });

test("a file that is no scene is named, and the open one stays", async (t) => {
  const user = await User.arrive(t);
  await user.runs(DOT);
  await user.opens("essay.lua", Buffer.from("{\\rtf1\\ansi local Dot}"));
  await user.reads("#notice-text", /essay\.lua.*word processor/);
  assert.equal(await user.text("#name"), "test.lua");
});

test("a browser that cannot keep work says so, and asks before losing it", async (t) => {
  const user = await User.arrive(t);
  await user.page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", { get: () => JSON.parse("") as never }),
  );
  await user.runs(DOT);
  await user.append("-- unkept");
  await user.reads("#notice-text", /cannot keep your changes/);
  await user.page.click("#home");
  const asked = user.page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await user.click("gallery/ants");
  await asked;
  await user.sees("the same scene", (probe) => probe.scene === "test.lua" && probe.running);
  await user.reads(".cm-content", /unkept/);
});

test("a browser without WebAssembly SIMD gets a plain message", async (t) => {
  const { page } = await User.arrive(t);
  // Chromium's SIMD cannot be turned off, so this refuses the vector instructions as an older browser does.
  await page.addInitScript(() => {
    WebAssembly.validate = (bytes) => !(bytes as Uint8Array).includes(0xfd);
  });
  await page.goto(host.address);
  assert.match(await page.innerText("body"), /^This browser lacks WebAssembly SIMD[^\n]*$/);
});

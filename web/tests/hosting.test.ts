// The site as a set of files: its size, offline, and after an update.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { serve } from "../tools/server";
import { PATH, scratch, SITE, User } from "./support";

test("the whole site is under 3 MB compressed", (t) => {
  const size = readdirSync(SITE).reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
  t.diagnostic(`${(size / 1e6).toFixed(2)} MB`);
  assert(size < 3e6);
});

const keptOffline = (user: User) => user.page.waitForFunction(() => navigator.serviceWorker.controller);

test("after one visit it works with the server gone", async (t) => {
  const host = await serve(SITE, 0, PATH);
  t.after(() => host.close());
  const visitor = await User.arrive(t);
  await visitor.visit("", host.address);
  await keptOffline(visitor);
  host.close();
  await visitor.page.context().setOffline(true);
  const user = new User(await visitor.page.context().newPage());
  await visitor.page.close();
  await user.visit("#scene=ants", `${host.address}index.html`);
  await user.sees("ants on the move", (probe) => Number(probe.steps) > 5);
});

test("a new version on the server replaces the kept one", async (t) => {
  const copy = join(scratch, "site");
  cpSync(SITE, copy, { recursive: true });
  const host = await serve(copy, 0);
  t.after(() => host.close());
  const user = await User.arrive(t);
  await user.visit("", host.address);
  await keptOffline(user);

  const change = (name: string, from: RegExp, to: string) =>
    writeFileSync(join(copy, name), readFileSync(join(copy, name), "utf8").replace(from, to));
  change("index.html", /My scenes/, "Newer scenes");
  change("service-worker.js", /version:"/, "$&newer");
  await user.page.evaluate(async () => {
    const replaced = new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = resolve));
    await (await navigator.serviceWorker.ready).update();
    await replaced;
  });
  await user.page.reload();
  await user.reads("#show-my-scenes", /Newer/);
  assert.equal((await user.page.evaluate(() => caches.keys())).length, 1);
});

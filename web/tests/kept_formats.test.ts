// What users have stored must open in every later release. These samples are never changed; a new format adds one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importBackup } from "../src/page/backup";
import { readAddress } from "../src/page/link";
import { SceneStore } from "../src/page/scene_store";

const run = { name: "bär.lua", source: 'param "n" { default = 1 }\n', seed: "7", settings: { n: "3" } };

test("a link of format 1 opens whole", async () => {
  const link =
    "#run=1H4sIAAAAAAAAA6tWykvMTVWyUko6vKRIL6c0UUlHqTi_tCgZJFaQWJSYqxCjlBejpFCtkJKalliaU6Jgq2CoUBuTB1KYmpqiZKVkDmaWlGTmpRcrWVUr5SlZKRkr1dYCAJrRKxJcAAAAz";
  assert.deepEqual(await readAddress(link), { kind: "shared", run });
});

test("one of My scenes, as format 1 keeps it, opens whole", () => {
  const items: Record<string, string> = {
    "throng.work.k3": String.raw`{"id":"k3","revision":"r","saved":5,"run":{"name":"bär.lua","source":"param \"n\" { default = 1 }\n","seed":"7","settings":{"n":"3"}}}`,
  };
  const storage = { ...items, getItem: (key: string) => items[key] ?? null } as unknown as Storage;
  assert.deepEqual(new SceneStore(() => storage).all(), [{ id: "k3", revision: "r", saved: 5, run }]);
});

test("an export of format 1 imports whole", () => {
  const items: Record<string, string> = {};
  const storage = Object.setPrototypeOf(items, {
    getItem: (key: string) => items[key] ?? null,
    setItem: (key: string, value: string) => (items[key] = value),
  }) as Storage;
  const store = new SceneStore(() => storage);
  const backup = String.raw`{"throng_scenes":1,"scenes":[{"saved":5,"handout":{"paused":true},"run":{"name":"bär.lua","source":"param \"n\" { default = 1 }\n","seed":"7","settings":{"n":"3"},"files":{"maps/a.png":"\u0089PNG"}}}]}`;
  assert.equal(importBackup(store, "backup.json", backup), "Imported 1 scene.");
  const [work] = store.all();
  assert.deepEqual(
    [work?.saved, work?.handout, work?.run],
    [5, { paused: true }, { ...run, files: { "maps/a.png": "\x89PNG" } }],
  );
});

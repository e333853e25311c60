// Builds the static site: node build.js ENGINE_FOLDER SITE_FOLDER, from the project's root.
import { build, type BuildOptions } from "esbuild";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { readAnnotations } from "./annotations";
import { licences } from "./licences";
import { renderTutorial } from "./tutorial";

const [engineFolder = "build/wasm", siteFolder = "build/web"] = process.argv.slice(2);
const site = new Map<string, Uint8Array | string>();
const bundled = new Set<string>();

const digest = (data: Uint8Array | string) => createHash("sha256").update(data).digest("hex").slice(0, 10);

// A name that changes with the contents keeps every cache on the way from mixing two versions.
function publish(name: string, data: Uint8Array | string): string {
  const stamped = name.replace(".", `-${digest(data)}.`);
  site.set(stamped, data);
  return stamped;
}

async function bundle(entry: string, constants: Record<string, unknown> = {}, options?: BuildOptions): Promise<string> {
  const { outputFiles, metafile } = await build({
    entryPoints: [join("web/src", entry)],
    alias: { "throng-module": resolve(engineFolder, "throng.js") },
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    target: ["chrome91", "firefox113", "safari16.4"],
    logLevel: "error",
    ...options,
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs)) bundled.add(input);
  return outputFiles.map((file) => file.text).join("");
}

const annotations = readdirSync("scripts/annotations").filter((name) => name.endsWith(".lua"));
const page = await bundle("page/main.ts", {
  ENGINE_FILE: publish("engine.wasm", readFileSync(join(engineFolder, "throng.wasm"))),
  WORKER_SCRIPT: publish("worker.js", await bundle("engine/worker.ts")),
  NEW_SCENE: readFileSync("scripts/starter.lua", "utf8"),
  SCENE_API: readAnnotations(annotations.map((name) => readFileSync(join("scripts/annotations", name), "utf8"))),
});
const links: Record<string, string> = {
  "start.js": publish(
    "start.js",
    await bundle("start.ts", { PAGE_SCRIPT: publish("page.js", page) }, { target: "es2015" }),
  ),
  "style.css": publish("style.css", await bundle("style.css")),
  "icon.svg": publish("icon.svg", readFileSync("web/src/icon.svg")),
};
const html = readFileSync("web/src/index.html", "utf8").replace("<!-- docs/tutorial.md -->", () =>
  renderTutorial(publish),
);
site.set(
  "index.html",
  html.replace(/(?<=(?:href|src)=")[^"]+/g, (name) => links[name] ?? name),
);
site.set("licences.txt", licences([...bundled]));

const files = [...site.keys()].map((name) => (name === "index.html" ? "./" : name));
const version = digest([...site.values()].map(digest).join());
site.set("service-worker.js", await bundle("offline/service-worker.ts", { SITE: { version, files } }));

rmSync(siteFolder, { recursive: true, force: true });
mkdirSync(siteFolder, { recursive: true });
for (const [name, data] of site) writeFileSync(join(siteFolder, name), data);

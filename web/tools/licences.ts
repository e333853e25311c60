// The licences of all that the site carries, which must travel with it.
import { existsSync, readFileSync } from "node:fs";

const SOURCES = ".cache/wasm/sources";

export function licences(bundledFiles: string[]): string {
  const debian = readFileSync(`${SOURCES}/packages`, "utf8").trim().split(" ");
  const npm = new Set(bundledFiles.flatMap((file) => /(?<=node_modules\/)(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [
    ["Throng", "LICENSE"],
    ["Emscripten", "/usr/share/doc/emscripten/copyright"],
    ...debian.map((name) => [name, `${SOURCES}/${name}/debian/copyright`] as const),
    ...[...npm].sort().map((name) => [name, `web/node_modules/${name}/LICENSE`] as const),
  ] as const;
  return notices
    .map(([name, path]) => `==== ${name}\n\n${existsSync(path) ? readFileSync(path, "utf8") : "See its project."}`)
    .join("\n\n");
}

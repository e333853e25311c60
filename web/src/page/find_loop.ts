// A worker can only be ended, not asked where it is. A poll that could tell would slow every scene, so the line of an
// endless loop is found afterwards: the same run is made again, unseen and with a time limit.
import type { Stopped } from "../engine/news";
import type { Program } from "../engine/program";

const SECONDS_A_CALL = 2;
const PATIENCE = 20_000;
/** The last frame may be some steps behind the one that hung. */
const STEPS_BEYOND = 100;

export async function findLoop(
  program: Program,
  { source, seed, settings, steps }: Stopped,
): Promise<number | undefined> {
  const words = [
    "run",
    "scene.lua",
    "--seed",
    seed,
    "--steps",
    `${steps + STEPS_BEYOND}`,
    "--timeout",
    `${SECONDS_A_CALL}`,
  ];
  for (const [name, value] of Object.entries(settings)) words.push("--set", `${name}=${value}`);
  const files = { "scene.lua": new TextEncoder().encode(source) };
  const outcome = await program.command(words, files, PATIENCE).catch(() => undefined);
  const failure = outcome?.failure;
  return failure?.code === "limit/time" && failure.file === "scene.lua" && failure.line ? failure.line : undefined;
}

// A worker can only be ended, not asked where it is. A poll that could tell would slow every scene, so the line of an
// endless loop is found afterwards: the same run is made again, with every click, unseen and with a time limit.
import type { Stopped } from "../engine/news";
import type { Program } from "../engine/program";

const SECONDS_A_CALL = 2;
const PATIENCE = 30_000;
/** The last frame may be some steps behind the one that hung. */
const STEPS_BEYOND = 100;

export async function findLoop(program: Program, { steps }: Stopped) {
  const replay = { steps, beyond: STEPS_BEYOND, seconds: SECONDS_A_CALL };
  const failure = await program.replay(replay, PATIENCE).catch(() => undefined);
  return failure?.code === "limit/time" && failure.line > 0 ? failure : undefined;
}

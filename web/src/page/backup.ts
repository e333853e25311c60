// Guards My scenes against a browser that clears its storage: all of them as one file, and a plea to keep them.
import { asHandout } from "./handout";
import { asRun, isRecord } from "./run";
import type { SceneStore } from "./scene_store";

export const BACKUP_NAME = "my-scenes.throng.json";
const KEY = "throng_scenes";
const FORMAT = 1;
const WARNED = "throng.warned-of-clearing";

export const isBackup = (start: string) => start.includes(`"${KEY}"`);

export function writeBackup(store: SceneStore): string {
  const scenes = store.all().map(({ saved, run, handout }) => ({ saved, run, handout }));
  return JSON.stringify({ [KEY]: FORMAT, scenes }, undefined, 1);
}

function readBackup(name: string, text: string) {
  const damaged = new Error(`${name} is not a whole export of My scenes, so nothing was imported.`);
  let backup: unknown;
  try {
    backup = JSON.parse(text);
  } catch {
    throw damaged;
  }
  if (!isRecord(backup)) throw damaged;
  if (Number(backup[KEY]) > FORMAT)
    throw new Error(`${name} was made by a newer Throng. Reload the page to fetch that.`);
  if (backup[KEY] !== FORMAT || !Array.isArray(backup.scenes)) throw damaged;
  return backup.scenes.map((scene: unknown) => {
    const run = isRecord(scene) && asRun(scene.run);
    if (!run) throw damaged;
    return { run, handout: asHandout(scene.handout), saved: Number(scene.saved) || Date.now() };
  });
}

const scenes = (count: number) => (count === 1 ? "1 scene" : `${count} scenes`);

/** Adds what is not here already, replaces nothing, and says what it did. */
export function importBackup(store: SceneStore, name: string, text: string): string {
  const present = new Set(store.all().map(({ run }) => JSON.stringify(run)));
  const all = readBackup(name, text);
  const wanted = all.filter(({ run }) => !present.has(JSON.stringify(run)));
  for (const [done, { run, handout, saved }] of wanted.entries()) {
    try {
      const work = store.save(run, handout, undefined, saved);
      if (work.run.files === run.files) continue;
      store.remove(work.id);
    } catch {
      // The same to the user as files that find no room.
    }
    throw new Error(`This browser had room for ${done} of the ${scenes(wanted.length)} in ${name}. Keep the file.`);
  }
  const known = all.length - wanted.length;
  return `Imported ${scenes(wanted.length)}.${known > 0 ? ` My scenes already had the other ${known}.` : ""}`;
}

/** Only a page on HTTPS may ask. */
export const isLasting = async () => "storage" in navigator && (await navigator.storage.persisted());

/** Asks the browser not to clear the store. Gives a warning, once, where a refusal is known to lose it. */
export async function askToLast(store: SceneStore): Promise<string | undefined> {
  const granted = "storage" in navigator && (await navigator.storage.persist());
  // Every browser on an iPad is Safari within, and nothing but the maker's name tells so.
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  if (granted || !navigator.vendor.startsWith("Apple") || store.storage().getItem(WARNED)) return undefined;
  store.storage().setItem(WARNED, "yes");
  return "This browser deletes My scenes if you stay away for a week. To be safe, choose My scenes, and Export all.";
}

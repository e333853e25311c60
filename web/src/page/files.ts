// Files from the user's computer, and to it.
import { zipSync } from "fflate";
import type { Folder } from "../engine/instance";
import type { View } from "../view/view";
import { chosen, dropped, readAll, sortOut, type Arrival } from "./arrivals";
import { importBackup, isBackup } from "./backup";
import { MEGABYTE, mentions, toBeside, toFolder } from "./beside";
import { button, dialog, download, make, notify, notifyOf, onChoice, onClick, part, say } from "./elements";
import { showMyScenes } from "./my_scenes";
import { stemOf } from "./run";
import type { SceneStore } from "./scene_store";
import type { Workspace } from "./workspace";

const LARGEST = { scene: MEGABYTE, snapshot: 200 * MEGABYTE };
const DATA = /\.(csv|tsv|txt|json|geojson|wkt|png|svg|dxf|gml|graphml|map|asc|zip)$/i;

function checkSize(kind: keyof typeof LARGEST, name: string, size: number): void {
  if (size > LARGEST[kind])
    throw new Error(`${name} is larger than a ${kind} may be in a browser, which is ${LARGEST[kind] / MEGABYTE} MB.`);
}

const sizeInWords = (size: number) =>
  size < MEGABYTE ? `${Math.ceil(size / 1000)} kB` : `${(size / MEGABYTE).toFixed(1)} MB`;

function listFiles(workspace: Workspace): void {
  const files = Object.entries(workspace.run?.files ?? {}).sort(([a], [b]) => a.localeCompare(b));
  const rows = files.map(([path, file]) => {
    const save = button([path, make("small", `${sizeInWords(file.length)}. Click to download it.`)], () =>
      download(path.slice(path.lastIndexOf("/") + 1), toFolder({ file }).file ?? ""),
    );
    const remove = button(["Remove"], () => {
      if (!confirm(`Remove ${path} from this scene? The scene then starts again.`)) return;
      workspace.setFiles(Object.fromEntries(files.filter(([other]) => other !== path)));
      listFiles(workspace);
      part("add-files").focus();
    });
    remove.setAttribute("aria-label", `Remove ${path}`);
    return make("li", save, remove);
  });
  part("files").replaceChildren(...(rows.length > 0 ? rows : [make("li", "There are none yet.")]));
}

export function followFiles(view: View, workspace: Workspace, store: SceneStore): void {
  function add(folder: Folder): void {
    const [paths, present] = [Object.keys(folder), workspace.run?.files ?? {}];
    if (paths.length === 0) throw new Error("There are no files in that.");
    if (!workspace.run || view.status?.gallery)
      throw new Error(`${paths.join(", ")} is not a scene. Open a scene first, and then add this beside it.`);
    const replaced = paths.filter((path) => Object.hasOwn(present, path));
    if (replaced.length > 0 && !confirm(`Replace ${replaced.join(", ")}?`)) return;
    workspace.setFiles({ ...present, ...toBeside(folder) });
    listFiles(workspace);
  }

  function openScene(path: string, bytes: Uint8Array<ArrayBuffer>, rest: Folder = {}): void {
    const name = path.slice(path.lastIndexOf("/") + 1);
    checkSize("scene", name, bytes.length);
    const { text, note } = view.decodeText(name, bytes);
    workspace.openFile(name, text, Object.keys(rest).length > 0 ? toBeside(rest) : undefined);
    if (note) notify(note);
  }

  /** A snapshot, or an export of My scenes. */
  async function openWhole(file: File): Promise<boolean> {
    const start = await file.slice(0, 100).text();
    if (isBackup(start)) {
      showMyScenes(store, workspace, importBackup(store, file.name, await file.text()));
      return true;
    }
    if (!/\.throng$/i.test(file.name) && start.slice(1, 8) !== "THRONG\n") return false;
    checkSize("snapshot", file.name, file.size);
    workspace.openSnapshot(file.name, new Uint8Array(await file.arrayBuffer()));
    return true;
  }

  async function open(arrivals: Arrival[]): Promise<void> {
    // The keys belong to what was opened, and not to the button that opened it.
    view.canvas.focus();
    const only = arrivals.length === 1 ? arrivals[0]?.[1] : undefined;
    if (only && (await openWhole(only))) return;
    const folder = await readAll(arrivals);
    const textOf = (path: string) => view.decodeText(path, folder[path] ?? new Uint8Array()).text;
    const source = view.status?.gallery ? "" : (workspace.run?.source ?? "");
    const { scene, rest } = sortOut(folder, textOf, source);
    // A scene may have lost its ending on the way, or have been saved as text.
    const mayBeScene =
      only && !mentions(source, only.name) && (!DATA.test(only.name) || (!source && /\.txt$/i.test(only.name)));
    const path = scene ?? (mayBeScene ? only.name.normalize() : undefined);
    const bytes = path === undefined ? undefined : folder[path];
    if (path && bytes) {
      openScene(path, bytes, scene ? rest : {});
      return;
    }
    add(rest);
    if (workspace.isKept)
      notify(`Beside ${workspace.run?.name}: ${Object.keys(rest).join(", ")}. They are listed under Files.`);
  }

  onClick("open", () => part("chooser").click());
  onChoice("chooser", (files) => open(chosen(files)));
  onClick("show-files", () => {
    listFiles(workspace);
    dialog("files").showModal();
  });
  onClick("add-files", () => part("files-chooser").click());
  onChoice("files-chooser", async (files) => add(await readAll(chosen(files))));

  // Before the editor sees it, which would paste the file into the scene that is open.
  const takeDrop = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type !== "drop") return;
    const take = dialog("files").open ? async (arrivals: Arrival[]) => add(await readAll(arrivals)) : open;
    dropped(event.dataTransfer).then(take).catch(notifyOf);
  };
  addEventListener("dragover", takeDrop, true);
  addEventListener("drop", takeDrop, true);
}

export function followDownloads(view: View, workspace: Workspace): void {
  for (const id of ["show-downloads", "frame-downloads"])
    onClick(id, () => {
      say("scene-form", workspace.run?.files ? "The code and its files, as a .zip" : "The code, as a .lua file");
      part("older-code").hidden = !view.status?.unapplied;
      dialog("download").showModal();
    });
  onClick("download-scene", () => {
    if (!workspace.run) return;
    const { name, source, files } = workspace.run;
    if (!files) download(name, source);
    else download(`${stemOf(name)}.zip`, zipSync({ ...toFolder(files), [name]: new TextEncoder().encode(source) }));
  });
  onClick("download-snapshot", () => view.ask({ kind: "command", name: "snapshot.save" }));
  onClick("download-picture", () => view.ask({ kind: "command", name: "screenshot" }));
}

// Files from the user's computer, and to it.
import type { View } from "../view/view";
import type { Workspace } from "./workspace";
import { download, element, notify, notifyOf, onClick } from "./elements";

const MEGABYTE = 1_000_000;
const LARGEST = { scene: MEGABYTE, snapshot: 200 * MEGABYTE };

export function followFiles(view: View, workspace: Workspace): void {
  async function open(file?: File): Promise<void> {
    if (!file) return;
    const isSnapshot = /\.throng$/i.test(file.name) || (await file.slice(1, 8).text()) === "THRONG\n";
    const kind = isSnapshot ? "snapshot" : "scene";
    if (file.size > LARGEST[kind])
      throw new Error(
        `${file.name} is larger than a ${kind} may be in a browser, which is ${LARGEST[kind] / MEGABYTE} MB.`,
      );
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (isSnapshot) {
      view.openSnapshot(file.name, bytes);
      return;
    }
    const { text, note } = view.decodeText(file.name, bytes);
    workspace.openFile(file.name, text);
    if (note) notify(note);
  }

  const chooser = element("chooser", HTMLInputElement);
  onClick("open", () => chooser.click());
  chooser.onchange = () => {
    open(chooser.files?.[0]).catch(notifyOf);
    chooser.value = "";
  };

  // Before the editor sees it, which would paste the file into the scene that is open.
  const takeDrop = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") open(event.dataTransfer.files[0]).catch(notifyOf);
  };
  addEventListener("dragover", takeDrop, true);
  addEventListener("drop", takeDrop, true);

  onClick("show-downloads", () => element("download-dialog", HTMLDialogElement).showModal());
  onClick("download-scene", () => {
    if (workspace.run) download(workspace.run.name, workspace.run.source);
  });
  onClick("download-snapshot", () => view.ask({ kind: "command", name: "snapshot.save" }));
  onClick("download-picture", () => view.ask({ kind: "command", name: "screenshot" }));
}

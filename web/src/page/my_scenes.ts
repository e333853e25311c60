// The dialogs that list, make and name the user's scenes.
import { BACKUP_NAME, importBackup, isLasting, writeBackup } from "./backup";
import { button, dialog, download, element, make, onChoice, onClick, part, say } from "./elements";
import { stemOf } from "./run";
import type { SceneStore, Work } from "./scene_store";
import type { Workspace } from "./workspace";

declare const NEW_SCENE: string;

function list(store: SceneStore, workspace: Workspace): void {
  function row({ id, run, saved }: Work): HTMLElement {
    const title = /\btitle\s*=\s*"([^"\n]+)"/.exec(run.source)?.[1];
    const when = new Date(saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const open = button(
      [stemOf(run.name), make("small", title ? `${title}, changed ${when}` : `Changed ${when}`)],
      () => {
        dialog("my-scenes").close();
        if (location.hash === `#work=${id}`) void workspace.visit();
        else location.hash = `work=${id}`;
      },
    );
    const remove = button(["Delete"], () => {
      if (!confirm(`Delete ${run.name}, changed ${when}? This cannot be undone.`)) return;
      workspace.delete(id);
      list(store, workspace);
      dialog("my-scenes").querySelector("button")?.focus();
    });
    remove.setAttribute("aria-label", `Delete ${run.name}`);
    return make("li", open, remove);
  }
  const rows = store.all().map(row);
  part("my-scenes").replaceChildren(...(rows.length > 0 ? rows : [make("li", "There are none yet.")]));
  element("export", HTMLButtonElement).disabled = rows.length === 0;
}

export function showMyScenes(store: SceneStore, workspace: Workspace, news?: string): void {
  list(store, workspace);
  say("my-scenes-news", news);
  void isLasting().then((lasting) => (part("may-be-cleared").hidden = lasting));
  if (!dialog("my-scenes").open) dialog("my-scenes").showModal();
}

/** "my scene", or else "my scene 2", and so on. */
function unusedName(store: SceneStore): string {
  const taken = new Set(store.all().map(({ run }) => stemOf(run.name)));
  let name = "my scene";
  for (let number = 2; taken.has(name); number++) name = `my scene ${number}`;
  return name;
}

export function followMyScenes(store: SceneStore, workspace: Workspace): void {
  onClick("show-my-scenes", () => showMyScenes(store, workspace));
  onClick("export", () => download(BACKUP_NAME, writeBackup(store)));
  onClick("import", () => part("import-chooser").click());
  onChoice("import-chooser", async (files) => {
    for (const file of files) showMyScenes(store, workspace, importBackup(store, file.name, await file.text()));
  });
  onClick("new", () => workspace.openFile(unusedName(store), NEW_SCENE));

  const name = element("new-name", HTMLInputElement);
  for (const id of ["name", "rename"])
    onClick(id, () => {
      name.value = stemOf(workspace.run?.name ?? "");
      dialog("rename").showModal();
      name.focus();
      name.select();
    });
  part("rename-form").onsubmit = () => workspace.rename(name.value);
}

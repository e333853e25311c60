// Share and My scenes.
import { button, element, make, onClick, part } from "./elements";
import { encodeRun } from "./link";
import type { Run } from "./run";
import type { SceneStore, Work } from "./scene_store";

export const siteAddress = () => location.origin + location.pathname;

export async function showShare(run: Run): Promise<void> {
  const code = await encodeRun(run);
  const attributes = 'width="100%" height="540" style="border: 0" title="Throng" allow="fullscreen"';
  element("link", HTMLInputElement).value = `${siteAddress()}#${code}`;
  element("frame", HTMLInputElement).value = `<iframe src="${siteAddress()}#embed&amp;${code}" ${attributes}></iframe>`;
  for (const id of ["link", "frame"]) part(`copy-${id}`).textContent = "Copy";
  element("share-dialog", HTMLDialogElement).showModal();
  part("copy-link").focus();
}

export function followCopyButtons(): void {
  for (const id of ["link", "frame"]) {
    const box = element(id, HTMLInputElement);
    box.onfocus = () => box.select();
    onClick(`copy-${id}`, async () => {
      box.focus();
      // A page on plain HTTP has no clipboard, but its user has.
      const copied =
        isSecureContext &&
        (await navigator.clipboard.writeText(box.value).then(
          () => true,
          () => false,
        ));
      part(`copy-${id}`).textContent = copied ? "Copied" : "Press Ctrl+C";
    });
  }
}

export function showMyScenes(store: SceneStore): void {
  const dialog = element("my-scenes-dialog", HTMLDialogElement);
  function row({ id, run, saved }: Work): HTMLElement {
    const title = /\btitle\s*=\s*"([^"\n]+)"/.exec(run.source)?.[1];
    const when = new Date(saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const open = button([title ?? run.name, make("small", `${run.name}, changed ${when}`)], () => {
      dialog.close();
      if (location.hash === `#work=${id}`) dispatchEvent(new HashChangeEvent("hashchange"));
      else location.hash = `work=${id}`;
    });
    const remove = button(["Delete"], () => {
      if (!confirm(`Delete ${run.name}, changed ${when}? This cannot be undone.`)) return;
      store.remove(id);
      item.remove();
    });
    const item = make("li", open, remove);
    return item;
  }
  const rows = store.all().map(row);
  part("my-scenes").replaceChildren(...(rows.length > 0 ? rows : [make("li", "There are none yet.")]));
  dialog.showModal();
}

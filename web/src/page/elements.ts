// Finding and making the page's elements. Words only ever go in as text.
export function element<Kind extends Element>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} called '${id}'.`);
  return found;
}

export const part = (id: string) => element(id, HTMLElement);
export const dialog = (id: string) => element(`${id}-dialog`, HTMLDialogElement);

export function make(tag: keyof HTMLElementTagNameMap, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function button(children: (Node | string)[], click: () => void, className = ""): HTMLButtonElement {
  const made = Object.assign(document.createElement("button"), { className, onclick: click });
  made.append(...children);
  return made;
}

/** Shows an element with this text, or hides it if there is none. */
export function say(id: string, text = ""): void {
  if (part(id).textContent !== text) part(id).textContent = text;
  part(id).hidden = text === "";
}

/** A message that stays until it is closed. With no text, it closes the last one. */
export function notify(text = ""): void {
  part("notice-text").textContent = text;
  part("notice").hidden = text === "";
}

export const wordsOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** An open dialog would hide the message, so it closes. */
export function notifyOf(error: unknown): void {
  document.querySelector<HTMLDialogElement>("dialog[open]")?.close();
  notify(wordsOf(error));
}

/** Whatever goes wrong in `action` is shown to the user. */
export function onClick(id: string, action: () => unknown): void {
  part(id).addEventListener("click", () => void (async () => await action())().catch(notifyOf));
}

/** Calls `take` with the files that the user chooses in this <input>. */
export function onChoice(id: string, take: (files: File[]) => Promise<unknown>): void {
  const chooser = element(id, HTMLInputElement);
  chooser.onchange = () => {
    const files = Array.from(chooser.files ?? []);
    chooser.value = "";
    if (files.length > 0) take(files).catch(notifyOf);
  };
}

export function download(name: string, data: BlobPart): void {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

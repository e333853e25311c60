// Finding and making the page's elements. Words only ever go in as text.
export function element<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} called '${id}'.`);
  return found;
}

export const part = (id: string) => element(id, HTMLElement);

export function make(tag: "li" | "small", ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function button(children: (Node | string)[], click: () => void, className = ""): HTMLButtonElement {
  const made = Object.assign(document.createElement("button"), { className, onclick: click });
  made.append(...children);
  return made;
}

/** A message that stays until it is closed. With no text, it closes the last one. */
export function notify(text = ""): void {
  part("notice-text").textContent = text;
  part("notice").hidden = text === "";
}

export function notifyOf(error: unknown): void {
  notify(error instanceof Error ? error.message : String(error));
}

/** Whatever goes wrong in `action` is shown to the user. */
export function onClick(id: string, action: () => unknown): void {
  part(id).addEventListener("click", () => void (async () => await action())().catch(notifyOf));
}

export function download(name: string, data: BlobPart): void {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

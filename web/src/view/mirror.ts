// Real elements that stand unseen over what the canvas shows. Tab and screen readers go through them, and a finger types
// into them. The view lists its items in scripts/ui/page/mirror.lua, and draws the ring for the one with the focus.
import type { Item, Items, Request } from "../engine/news";

const TAGS = {
  button: "button",
  switch: "button",
  slider: "input",
  textbox: "input",
  heading: "h2",
  text: "p",
  status: "p",
} as const;

/** Writing only what differs keeps a screen reader from saying it again. */
function setAttributes(element: Element, attributes: Record<string, string | boolean | undefined>): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Never moves the child with the focus, which would lose it. */
function setChildren(parent: Element, children: Element[]): void {
  for (const old of Array.from(parent.children)) if (!children.includes(old)) old.remove();
  children.forEach((child, i) => {
    const stays = child.parentNode === parent && child.contains(document.activeElement);
    while (stays && parent.children[i] !== child) parent.children[i]?.remove();
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  });
}

export class Mirror {
  readonly root = document.createElement("div");
  /** The box that is being typed in through the canvas. */
  typedIn?: HTMLElement;

  private readonly announcer = document.createElement("p");
  private elements = new Map<string, HTMLElement>();
  private showing = false;

  /** `ask` has acted on its request by the time that it returns. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly ask: (request: Request) => void,
  ) {
    this.root.id = "mirror";
    this.announcer.setAttribute("role", "status");
    canvas.after(this.root);
    this.root.addEventListener("focusin", ({ target }) =>
      this.tell({ kind: "focus", id: (target as HTMLElement).dataset.id }),
    );
    this.root.addEventListener("focusout", ({ relatedTarget }) => {
      if (!this.root.contains(relatedTarget as Node | null)) this.tell({ kind: "focus" });
    });
  }

  show({ items, typing }: Items): void {
    const [before, hadFocus] = [this.elements, this.root.contains(document.activeElement)];
    const groups = new Map<HTMLElement, HTMLElement[]>();
    const find = (key: string, make: () => HTMLElement) => {
      const element = this.elements.get(key) ?? before.get(key) ?? make();
      this.elements.set(key, element);
      return element;
    };
    this.elements = new Map();
    this.showing = true;
    for (const item of Object.values(items)) {
      const title = item.group ?? "View";
      const group = find(`group ${title}`, () => document.createElement("section"));
      setAttributes(group, { "aria-label": title });
      const members = groups.get(group) ?? [];
      const element = find(`${item.role} ${title} ${item.id ?? members.length}`, () => this.make(item));
      groups.set(group, [...members, element]);
      this.fill(element, item);
      if (item.id && item.id === typing) this.typedIn = element;
    }
    for (const [group, members] of groups) setChildren(group, members);
    setChildren(this.root, [...groups.keys(), this.announcer]);
    const said = Object.values(items).filter((item) => item.role === "status");
    setText(this.announcer, said.map((item) => item.label).join(" "));
    if (hadFocus && !this.root.contains(document.activeElement)) this.canvas.focus();
    this.showing = false;
  }

  private tell(request: Request): void {
    if (!this.showing) this.ask(request);
  }

  private make(item: Item): HTMLElement {
    const element = document.createElement(TAGS[item.role]);
    const operate = (order: true | number | string) => this.tell({ kind: "operate", id: item.id ?? "", order });
    setAttributes(element, { "data-id": item.id, role: item.role === "switch" ? "switch" : undefined });
    if (element instanceof HTMLButtonElement) element.addEventListener("click", () => operate(true));
    if (!(element instanceof HTMLInputElement)) return element;
    if (item.role === "textbox") return this.followTyping(element, item, operate);
    element.type = "range";
    element.addEventListener("input", () => operate(element.valueAsNumber - Number(element.defaultValue)));
    return element;
  }

  /** Only what the user typed is handed in, since the value may change meanwhile. */
  private followTyping(box: HTMLInputElement, item: Item, operate: (text: string) => void): HTMLElement {
    let edited = false;
    const finish = (keep: boolean) => {
      if (edited && keep) operate(box.value);
      edited = false;
      box.value = box.defaultValue;
    };
    setAttributes(box, { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false });
    box.addEventListener("focus", () => box.select());
    box.addEventListener("input", () => (item.enters === "as typed" ? operate(box.value) : (edited = true)));
    box.addEventListener("blur", () => finish(item.enters !== "on Enter"));
    box.addEventListener("keydown", ({ key, isComposing }) => {
      if (isComposing || (key !== "Enter" && key !== "Escape")) return;
      finish(key === "Enter");
      // Leaving the box puts an on-screen keyboard away.
      if (key === "Escape" || (item.enters !== "on Enter" && matchMedia("(pointer: coarse)").matches))
        this.canvas.focus();
      else box.select();
    });
    return box;
  }

  private fill(element: HTMLElement, { role, label, value = "", on, share = 0, x, y, w, h }: Item): void {
    setAttributes(element, { style: `left:${x}px;top:${y}px;width:${Math.max(w, 1)}px;height:${Math.max(h, 1)}px` });
    if (!(element instanceof HTMLInputElement)) {
      setText(element, label);
      setAttributes(element, { [role === "switch" ? "aria-checked" : "aria-pressed"]: on });
      return;
    }
    const [text, spoken] = role === "slider" ? [String(Math.round(share * 100)), value] : [value, undefined];
    const typed = element.value;
    setAttributes(element, { "aria-label": label, "aria-valuetext": spoken, value: text });
    const wanted = role === "textbox" && element === document.activeElement ? typed : text;
    if (element.value !== wanted) element.value = wanted;
  }
}

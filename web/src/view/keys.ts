// The keyboard, as the interface's inputs. While a text box in the view has the keys, an unseen box on the page has the
// focus, because only that gets accents, other scripts and a tablet's keyboard.
import type { View } from "./view";

/** The keys that the interface takes, with the desktop's names for them. */
const NAMED = new Map([
  ["Enter", "return"],
  ...["Left", "Right", "Up", "Down"].map((name) => [`Arrow${name}`, name] as const),
  ...["Backspace", "Delete", "End", "Escape", "F1", "Home", "PageDown", "PageUp"].map((name) => [name, name] as const),
]);

/** With Control. The browser keeps the rest, such as reload and zoom. */
const SHORTCUTS = "acsxyz";

const PUNCTUATION = new Map(
  Object.entries({ BracketLeft: "[", BracketRight: "]", Comma: ",", Period: ".", Backquote: "`" }),
);

/** Where a layout has no Latin letters, a key goes by its place, so that shortcuts work. */
function latinName({ key, code }: KeyboardEvent): string {
  const FIRST_GREEK = 0x370;
  if ((key.codePointAt(0) ?? 0) < FIRST_GREEK) return key;
  return /^Key([A-Z])$/.exec(code)?.[1] ?? PUNCTUATION.get(code) ?? key;
}

/** Tab is the browser's, which takes it through the mirror and on to the rest of the page. */
export function followKeys(view: View, textBox: HTMLInputElement): void {
  const { canvas, mirror } = view;

  function press(event: KeyboardEvent): void {
    const control = (event.ctrlKey || event.metaKey) && !event.altKey;
    const isLetter = Array.from(event.key).length === 1;
    const name = isLetter ? latinName(event) : NAMED.get(event.key);
    if (!name || event.isComposing || (event.altKey && !isLetter)) return;
    if (isLetter && control && !SHORTCUTS.includes(name.toLowerCase())) return;
    view.input({ kind: "key", text: name, clicks: event.repeat ? 2 : 1, held: event });
    if (isLetter && !control) view.input({ kind: "text", text: event.key });
    event.preventDefault();
  }

  /** A box takes its own keys, and a button those that press it. */
  function pressInMirror(event: KeyboardEvent): void {
    const { target, key } = event;
    if (target instanceof HTMLInputElement && target.type === "text") return;
    if (target instanceof HTMLButtonElement && (key === "Enter" || key === " ")) {
      if (event.repeat) event.preventDefault();
      return;
    }
    press(event);
    if (key !== "Escape") return;
    view.advance();
    canvas.focus();
  }

  function takeTyped(): void {
    if (textBox.value) view.input({ kind: "text", text: textBox.value });
    textBox.value = "";
  }

  canvas.addEventListener("keydown", press);
  canvas.addEventListener("keyup", ({ key }) => key === "Tab" && canvas.classList.add("tabbed-to"));
  for (const type of ["blur", "pointerdown"]) canvas.addEventListener(type, () => canvas.classList.remove("tabbed-to"));
  mirror.root.addEventListener("keydown", pressInMirror);
  textBox.addEventListener("keydown", (event) => (event.key === "Tab" ? mirror.typedIn?.focus() : press(event)));
  textBox.addEventListener("compositionend", takeTyped);
  textBox.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) takeTyped();
  });
  textBox.addEventListener("paste", (event) => {
    event.preventDefault();
    view.pasted = event.clipboardData?.getData("text/plain") ?? "";
    view.input({ kind: "key", text: "v", held: { ctrlKey: true, metaKey: false, shiftKey: false, altKey: false } });
  });
}

export function moveFocus(view: View, textBox: HTMLInputElement, typing: boolean): void {
  if (document.activeElement === (typing ? view.canvas : textBox)) (typing ? textBox : view.canvas).focus();
}

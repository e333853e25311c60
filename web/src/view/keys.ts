// The keyboard, as the interface's inputs. While a text box in the view has the keys, an unseen box on the page has the
// focus, because only that gets accents, other scripts and a tablet's keyboard.
import type { View } from "./view";

/** The keys that the interface takes, with the desktop's names for them. */
const NAMED = new Map([
  ["Enter", "return"],
  ...["Left", "Right", "Up", "Down"].map((name) => [`Arrow${name}`, name] as const),
  ...["Backspace", "Delete", "End", "Escape", "F1", "Home", "PageDown", "PageUp", "Tab"].map(
    (name) => [name, name] as const,
  ),
]);

/** With Control. The browser keeps the rest, such as reload and zoom. */
const SHORTCUTS = "acsxyz";

export function followKeys(view: View, textBox: HTMLInputElement): void {
  function press(event: KeyboardEvent): void {
    const control = (event.ctrlKey || event.metaKey) && !event.altKey;
    const isLetter = Array.from(event.key).length === 1;
    const name = isLetter ? control && SHORTCUTS.includes(event.key.toLowerCase()) && event.key : NAMED.get(event.key);
    // Shift+Tab always leads out of the view, and so does Tab in a frame.
    const leaves = event.key === "Tab" && (event.shiftKey || window.parent !== window);
    if (event.isComposing || leaves || (event.altKey && !isLetter)) return;
    if (name) view.input({ kind: "key", text: name, held: event });
    else if (isLetter && !control) view.input({ kind: "text", text: event.key });
    else return;
    event.preventDefault();
  }

  function takeTyped(): void {
    for (const text of textBox.value) view.input({ kind: "text", text });
    textBox.value = "";
  }

  view.canvas.addEventListener("keydown", press);
  textBox.addEventListener("keydown", press);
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

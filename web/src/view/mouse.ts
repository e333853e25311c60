// The mouse and the pen, as the interface's inputs.
import type { View } from "./view";

/** By WheelEvent.deltaMode: pixels, lines and pages. */
const PER_NOTCH = [100, 3, 1];

export function followMouse(view: View, wheelNeedsFocus: boolean): void {
  const { canvas } = view;
  const pass = (kind: "move" | "press" | "release", event: MouseEvent) =>
    view.input({
      kind,
      x: event.clientX,
      y: event.clientY,
      button: event.button + 1,
      clicks: event.detail,
      held: event,
    });

  // Mouse events count clicks and report each button, which pointer events do not. Touch sends none: see touch.ts.
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  canvas.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (!view.status?.typing || !canvas.parentElement?.contains(document.activeElement)) canvas.focus();
    pass("press", event);
  });
  canvas.addEventListener("mousemove", (event) => pass("move", event));
  canvas.addEventListener("mouseup", (event) => pass("release", event));
  canvas.addEventListener("mouseleave", () => view.input({ kind: "move", x: -1e4, y: -1e4 }));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  const turn = (event: WheelEvent) => {
    if (wheelNeedsFocus && !document.hasFocus()) return;
    event.preventDefault();
    // A touchpad reports a pinch as small turns with Control held.
    const notch = event.ctrlKey && Math.abs(event.deltaY) < 50 ? 15 : (PER_NOTCH[event.deltaMode] ?? 1);
    pass("move", event);
    view.input({ kind: "wheel", y: -event.deltaY / notch, held: event });
  };
  canvas.addEventListener("wheel", turn, { passive: false });
}

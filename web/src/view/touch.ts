// Fingers, as the interface's inputs. One taps and drags as the mouse does, or scrolls a panel. Two pan and zoom.
import type { View } from "./view";

/** In the page's pixels: how far a tap may slip, and how far the interface scrolls for a notch of the wheel. */
const SLACK = 8;
const NOTCH = 48;

interface Point {
  x: number;
  y: number;
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

class Gesture {
  // Nothing is pressed until the finger shows what it means, or the start of a pinch would use the chosen tool.
  private kind: "undecided" | "drag" | "scroll" | "pinch" = "undecided";
  private fingers: Point[];

  constructor(
    private readonly view: View,
    private readonly start: Point,
  ) {
    this.fingers = [start];
    view.input({ kind: "move", ...start });
    view.advance();
  }

  move(fingers: Point[]): void {
    const [first, second] = fingers;
    const [before, secondBefore] = this.fingers;
    if (!first || !before) return;
    if (second && this.kind !== "pinch") {
      this.cancel();
      this.kind = "pinch";
    }
    if (second && secondBefore) this.pinch([before, secondBefore], [first, second]);
    if (this.kind === "undecided" && distance(first, this.start) <= SLACK) return;
    if (this.kind === "undecided") this.decide(first);
    if (this.kind === "drag") this.view.input({ kind: "move", ...first });
    if (this.kind === "scroll") this.view.input({ kind: "wheel", y: (first.y - before.y) / NOTCH });
    this.fingers = fingers;
  }

  end(): void {
    if (this.kind === "undecided") {
      this.press();
      // A tablet shows its keyboard only if a text box takes the focus during the tap itself.
      this.view.advance();
    }
    this.cancel();
  }

  cancel(): void {
    if (this.kind === "drag") this.view.input({ kind: "release", button: 1, ...this.fingers[0] });
  }

  private press(): void {
    this.kind = "drag";
    this.view.input({ kind: "press", button: 1, ...this.start });
  }

  private decide(finger: Point): void {
    const upright = Math.abs(finger.y - this.start.y) > Math.abs(finger.x - this.start.x);
    if (upright && this.view.status?.scrolls) this.kind = "scroll";
    else this.press();
  }

  private pinch([a, b]: [Point, Point], [c, d]: [Point, Point]): void {
    const { left, top, width } = this.view.canvas.getBoundingClientRect();
    this.view.ask({
      kind: "pinch",
      x: ((c.x + d.x) / 2 - left) / width,
      y: ((c.y + d.y) / 2 - top) / width,
      dx: (c.x + d.x - a.x - b.x) / 2 / width,
      dy: (c.y + d.y - a.y - b.y) / 2 / width,
      factor: Math.max(distance(c, d), 1) / Math.max(distance(a, b), 1),
    });
  }
}

export function followTouch(view: View): void {
  let gesture: Gesture | undefined;
  const follow = (event: TouchEvent) => {
    // Otherwise the browser would scroll the page, and repeat a tap as a click.
    if (event.cancelable) event.preventDefault();
    const fingers = Array.from(event.targetTouches, (touch) => ({ x: touch.clientX, y: touch.clientY }));
    if (fingers[0]) {
      (gesture ??= new Gesture(view, fingers[0])).move(fingers);
      return;
    }
    if (!view.status?.typing) view.canvas.focus();
    if (event.type === "touchend") gesture?.end();
    else gesture?.cancel();
    gesture = undefined;
  };
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"] as const)
    view.canvas.addEventListener(type, follow, { passive: false });
}

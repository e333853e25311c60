// The browser's address and history, as they name the scene that is open.
import { asRun, type Run } from "./run";

export type Choices = Pick<Run, "seed" | "settings">;

export class Address {
  private hash = location.hash;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly embedded: boolean) {}

  /** The open scene is the one that the address now names. */
  accept(): void {
    clearTimeout(this.timer);
    this.hash = location.hash;
  }

  /** Names the open scene again, after an address that was not followed. */
  restore(isNewVisit: boolean): void {
    // A frame's visits would pile up in the history of the page around it.
    history[isNewVisit && !this.embedded ? "pushState" : "replaceState"](null, "", this.hash);
  }

  set(fields: string, isNewVisit: boolean): void {
    clearTimeout(this.timer);
    this.hash = `#${this.embedded ? "embed&" : ""}${fields}`;
    this.restore(isNewVisit);
  }

  /** The parameters and the seed, if they were changed since this address was first opened. */
  recall(): Choices | undefined {
    const run = asRun({ ...(history.state as object), name: "", source: "" });
    return run && { seed: run.seed, settings: run.settings };
  }

  // Browsers limit how often the history may be written, and a slider changes with every frame.
  remember({ seed, settings }: Choices): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (location.hash === this.hash) history.replaceState({ seed, settings }, "");
    }, 300);
  }
}

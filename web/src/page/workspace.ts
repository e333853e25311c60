// The scene that is open: it joins the editor, the view, the address and the store.
// Opening a scene never writes to the store. The first edit makes it a new work there, and the address then names that.
import { Editor } from "../editor/editor";
import type { News, Problem, Status } from "../engine/news";
import type { View } from "../view/view";
import { button, make, notify, part } from "./elements";
import { builtInAddress, readAddress } from "./link";
import { asRun, sceneFileName, type Run } from "./run";
import type { SceneStore, Work } from "./scene_store";

const NO_SUCH_WORK =
  "This address names a scene that is kept in another browser, or was deleted. To pass a scene on, use Share.";
const CANNOT_KEEP = "This browser cannot keep your changes: its storage is full or turned off. Download the scene.";

export class Workspace {
  run?: Run;
  private work?: Work;
  /** Changes that the store could not take. */
  private unkept = false;
  private visits = 0;
  private shownProblems = "";
  private rememberTimer?: ReturnType<typeof setTimeout>;
  private address = location.hash;
  private readonly editor = new Editor(part("editor"), {
    edited: (source) => this.edited(source),
    run: () => this.apply(),
  });

  constructor(
    private readonly view: View,
    private readonly store: SceneStore,
    private readonly embedded: boolean,
  ) {
    addEventListener("beforeunload", (event) => {
      if (this.unkept) event.preventDefault();
    });
  }

  /** Goes where the address says. If that is nowhere, it says so and leaves all as it was. */
  visit(): Promise<void> {
    return this.followAddress().catch((error: unknown) => this.refuse((error as Error).message));
  }

  refuse(message: string): void {
    notify(message);
    if (this.run) history.replaceState(null, "", this.address);
  }

  private async followAddress(): Promise<void> {
    const visit = ++this.visits;
    const destination = await readAddress(location.hash);
    if (visit !== this.visits) return;
    if (destination.kind === "gallery") {
      this.view.ask({ kind: "gallery" });
      return;
    }
    if (!this.mayLeave()) {
      history.pushState(null, "", this.address);
      return;
    }
    // Parameters and a seed that were changed since this address was first opened.
    const { seed, settings } = asRun({ ...(history.state as object), name: "", source: "" }) ?? {};
    const since = seed && settings ? { seed, settings } : {};
    if (destination.kind === "built-in") this.view.ask({ ...destination, ...since, kind: "built_in" });
    else if (destination.kind === "shared") this.start({ ...destination.run, ...since });
    else {
      const work = this.store.find(destination.id);
      if (!work) throw new Error(NO_SUCH_WORK);
      this.start(work.run, work);
    }
  }

  openFile(name: string, source: string): void {
    if (!this.mayLeave()) return;
    this.start({ name: sceneFileName(name), source, seed: "1", settings: {} });
    this.keep();
  }

  /** Hot reload. */
  apply(): void {
    this.shownProblems = "";
    if (this.run) this.view.ask({ kind: "reload", source: this.run.source });
  }

  /** Takes code that the view has opened by itself. */
  adopt({ name, source, built_in, linked }: News & { kind: "opened" }): void {
    if (this.run && !linked && !this.mayLeave()) {
      this.view.ask({ kind: "open", ...this.run });
      return;
    }
    this.show({ name: sceneFileName(name), source, seed: "1", settings: {} });
    if (!built_in) this.keep();
    else if (!linked) this.setAddress(builtInAddress(name), true);
  }

  private mayLeave(): boolean {
    return !this.unkept || confirm("Your changes could not be kept in this browser. Leave them, and lose them?");
  }

  private start(run: Run, work?: Work): void {
    this.show(run, work);
    this.view.ask({ kind: "open", ...run });
  }

  private show(run: Run, work?: Work): void {
    this.editor.open(run.source);
    [this.run, this.work, this.unkept, this.shownProblems] = [{ ...run, source: this.editor.source }, work, false, ""];
    this.address = location.hash;
    part("name").textContent = run.name;
    part("kept").textContent = work ? "kept in My scenes" : "";
    notify();
  }

  private edited(source: string): void {
    if (!this.run) return;
    this.run = { ...this.run, source };
    this.keep();
  }

  private keep(): void {
    if (!this.run) return;
    const earlier = this.work;
    try {
      this.work = this.store.save(this.run, earlier);
      if (this.unkept) notify();
      this.unkept = false;
      if (this.work.id !== earlier?.id) this.setAddress(`work=${this.work.id}`, !earlier);
    } catch {
      if (!this.unkept) notify(CANNOT_KEEP);
      this.unkept = true;
    }
    part("kept").textContent = this.unkept ? "not kept" : "kept in My scenes";
  }

  private setAddress(fields: string, isNewVisit: boolean): void {
    this.address = `#${this.embedded ? "embed&" : ""}${fields}`;
    // A frame's visits would pile up in the history of the page around it.
    history[isNewVisit && !this.embedded ? "pushState" : "replaceState"](null, "", this.address);
  }

  follow({ seed, settings, problems }: Status): void {
    if (!this.run) return;
    this.mark(Object.values(problems));
    if (seed === this.run.seed && sameSettings(settings, this.run.settings)) return;
    this.run = { ...this.run, seed, settings };
    if (this.work) this.keep();
    else this.remember();
  }

  // Browsers limit how often the history may be written, and a slider changes with every frame.
  private remember(): void {
    clearTimeout(this.rememberTimer);
    this.rememberTimer = setTimeout(() => {
      if (location.hash === this.address)
        history.replaceState({ seed: this.run?.seed, settings: this.run?.settings }, "");
    }, 300);
  }

  private mark(problems: Problem[]): void {
    const key = JSON.stringify(problems);
    if (key === this.shownProblems) return;
    this.shownProblems = key;
    this.editor.mark(problems);
    const row = ({ line, message, severity }: Problem) =>
      make(
        "li",
        button([line ? `Line ${line}: ${message}` : message], () => this.editor.goTo(line), severity),
      );
    part("problems").replaceChildren(...problems.map(row));
  }
}

function sameSettings(a: Run["settings"], b: Run["settings"]): boolean {
  return Object.keys({ ...a, ...b }).every((name) => a[name] === b[name]);
}

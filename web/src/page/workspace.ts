// The scene that is open: it joins the editor, the view, the address and the store.
// Opening a scene never writes to the store. The first edit makes it a new work there, and the address then names that.
import { Editor } from "../editor/editor";
import type { Layout, News, Problem, Status } from "../engine/news";
import type { Program } from "../engine/program";
import type { View } from "../view/view";
import { Address } from "./address";
import { askToLast } from "./backup";
import { faultIn, toFolder, type Beside } from "./beside";
import { button, make, notify, part, say, wordsOf } from "./elements";
import { ownSeed, type Handout } from "./handout";
import { readAddress, writeLink, type Destination } from "./link";
import { newRun, sameTexts, sceneFileName, type Run } from "./run";
import type { SceneStore, Work } from "./scene_store";

const NO_SUCH_WORK =
  "This address names a scene that is kept in another browser, or was deleted. To pass a scene on, use Share.";
const CANNOT_KEEP = "This browser cannot keep your changes: its storage is full or turned off. Download the scene.";
const CANNOT_KEEP_FILES =
  "This browser keeps your code, but has no room for the files beside it. Download the scene, to have both.";

export class Workspace {
  run?: Run;
  /** How the link or the work that brought the scene presents it. */
  handout: Handout = {};
  /** What differs from a scene's first view. */
  layout?: Layout;
  private work?: Work;
  /** The built-in scene that it began as. */
  private original?: Run;
  /** Changes that the store could not take. */
  private unkept = false;
  /** Of the built-in scene that the view has been asked for. */
  private arriving: Handout = {};
  private askedToLast = false;
  private visits = 0;
  private shownProblems = "";
  private readonly address: Address;
  private readonly editor = new Editor(part("editor"), {
    edited: (source) => this.edited(source),
    run: () => this.apply(),
  });

  constructor(
    private readonly program: Program,
    private readonly view: View,
    private readonly store: SceneStore,
    private readonly embedded: boolean,
  ) {
    this.address = new Address(embedded);
    addEventListener("beforeunload", (event) => {
      if (this.unkept) event.preventDefault();
    });
  }

  get isKept(): boolean {
    return this.work !== undefined && !this.unkept;
  }

  /** What follows the # of a link to the scene as it is on the screen. Throws if that would be too long. */
  link(handout: Handout): string {
    const { run, original } = this;
    if (!run) return "";
    return writeLink(run, handout, run.name === original?.name && run.source === original.source && !run.files);
  }

  /** Goes where the address says. If that is nowhere, it says so and leaves all as it was. */
  visit(): Promise<void> {
    return this.followAddress().catch((error: unknown) => this.refuse(wordsOf(error)));
  }

  refuse(message: string): void {
    notify(message);
    if (this.run) this.address.restore(false);
  }

  private async followAddress(): Promise<void> {
    const visit = ++this.visits;
    const destination = await readAddress(location.hash);
    if (visit !== this.visits) return;
    if (destination.kind === "gallery") this.view.ask({ kind: "gallery" });
    else if (this.mayLeave()) this.goTo(destination);
    else this.address.restore(true);
    this.view.advance();
    const unknown = destination.unknown?.map((name) => `'${name.slice(0, 40)}'`).slice(0, 5);
    if (unknown) notify(`Throng does not know ${unknown.join(", ")} in this link, and has opened the rest of it.`);
  }

  private goTo(destination: Destination): void {
    const { handout = {} } = destination;
    const recalled = this.address.recall();
    const since = recalled ?? (handout.ownSeed ? { seed: ownSeed(this.store.storage) } : {});
    if (destination.kind === "built-in") {
      const { name, seed, settings } = destination;
      this.arriving = handout;
      this.view.ask({ kind: "built_in", name, seed, settings, ...since, ...this.presentation(handout) });
    } else if (destination.kind === "shared") {
      const run = { ...destination.run, ...since };
      this.start(run, undefined, handout);
      if (handout.ownSeed) this.address.remember(run);
    } else if (destination.kind === "work") {
      const work = this.store.find(destination.id);
      if (!work) throw new Error(NO_SUCH_WORK);
      this.start(work.run, work, work.handout);
      this.showCode();
    }
  }

  openFile(name: string, source: string, files?: Beside): void {
    const fault = files && faultIn(files);
    if (fault) throw new Error(fault);
    if (!this.mayLeave()) return;
    this.show(newRun(name, source, files));
    this.keepOnce();
    this.restart();
    this.showCode();
  }

  openSnapshot(name: string, bytes: Uint8Array<ArrayBuffer>): void {
    // The engine looks for a scene's data beside its snapshot.
    this.program.folder = { [name]: new Uint8Array(), ...this.program.folder };
    this.view.openSnapshot(name, bytes);
  }

  /** Hot reload. */
  apply(): void {
    this.shownProblems = "";
    if (this.run) this.view.ask({ kind: "reload" });
  }

  /** Modules and maps are read as a scene starts, so it starts again. */
  setFiles(files: Beside): void {
    const fault = faultIn(files);
    if (fault) throw new Error(fault);
    if (!this.run) return;
    if (Object.hasOwn(files, this.run.name)) throw new Error(`${this.run.name} is the name of the scene itself.`);
    this.change({ files: Object.keys(files).length > 0 ? files : undefined });
    this.view.ask({ kind: "command", name: "restart" });
  }

  rename(wanted: string): void {
    const name = sceneFileName(wanted);
    if (!this.run || name === this.run.name) return;
    if (Object.hasOwn(this.run.files ?? {}, name)) {
      notify(`A file beside this scene is already called ${name}.`);
      return;
    }
    this.change({ name });
    this.view.ask({ kind: "rename", name });
  }

  /** Changes how the scene is presented, and keeps that with it. */
  setHandout(handout: Handout): void {
    this.handout = handout;
    this.keep();
  }

  /** If it is the open scene, that goes on as if it had come from a link. */
  delete(id: string): void {
    this.store.remove(id);
    if (this.work?.id !== id) return;
    this.work = undefined;
    this.address.set("", false);
    say("kept", "deleted from My scenes");
  }

  /** Takes code that the view has opened by itself. */
  adopt({ name, source, built_in, linked }: News & { kind: "opened" }): void {
    if (this.run && !linked && !this.mayLeave()) {
      this.restart();
      return;
    }
    const run = newRun(name, source);
    // A snapshot of the open scene keeps its files.
    const isSame = !built_in && run.name === this.run?.name;
    this.show(isSame ? newRun(name, source, this.run?.files) : run, undefined, linked ? this.arriving : {});
    if (built_in) this.original = this.run;
    if (!built_in) this.keepOnce();
    else if (!linked) this.address.set(writeLink(run, {}, true), true);
  }

  private mayLeave(): boolean {
    return !this.unkept || confirm("Your changes could not be kept in this browser. Leave them, and lose them?");
  }

  private start(run: Run, work?: Work, handout?: Handout): void {
    this.show(run, work, handout);
    this.restart();
  }

  private restart(): void {
    if (!this.run) return;
    const { name, source, seed, settings } = this.run;
    this.view.ask({ kind: "open", name, source, seed, settings, ...this.presentation(this.handout) });
  }

  private presentation({ layout, hideCode, paused }: Handout) {
    // A frame is too small to open with the editor.
    return { layout: layout && this.embedded ? { ...layout, code: false } : layout, hide_code: hideCode, paused };
  }

  private showCode(): void {
    this.view.ask({ kind: "panels", open: { code: true } });
  }

  private show(run: Run, work?: Work, handout: Handout = {}): void {
    this.editor.open(run.source);
    this.setRun({ ...run, source: this.editor.source });
    [this.work, this.handout, this.original, this.unkept, this.shownProblems] = [work, handout, undefined, false, ""];
    this.address.accept();
    say("kept", work ? "kept in My scenes" : "");
    notify();
  }

  private setRun(run: Run): void {
    // The engine gives a scene a folder only if its own file is there. It never reads that file.
    if (run.name !== this.run?.name || run.files !== this.run.files)
      this.program.folder = { ...toFolder(run.files), [run.name]: new Uint8Array() };
    this.run = run;
    say("name", run.name);
    const count = Object.keys(run.files ?? {}).length;
    say("show-files", count > 0 ? `Files (${count})` : "Files");
  }

  private edited(source: string): void {
    this.change({ source });
    this.view.ask({ kind: "edited", source });
  }

  private change(changes: Partial<Run>): void {
    if (!this.run) return;
    this.setRun({ ...this.run, ...changes });
    this.keep();
  }

  /** A file that is opened again is the same one of My scenes, for as long as that is unchanged. */
  private keepOnce(): void {
    const same = this.run && this.store.findSame(this.run);
    if (!same) {
      this.keep();
      return;
    }
    this.show(same.run, same, same.handout);
    this.address.set(`work=${same.id}`, location.hash !== `#work=${same.id}`);
  }

  private keep(): void {
    if (!this.run) return;
    const earlier = this.work;
    let trouble: string | undefined;
    try {
      this.work = this.store.save(this.run, Object.keys(this.handout).length > 0 ? this.handout : undefined, earlier);
      if (this.work.id !== earlier?.id) this.address.set(`work=${this.work.id}`, !earlier);
      if (this.work.run.files !== this.run.files) trouble = CANNOT_KEEP_FILES;
    } catch {
      trouble = CANNOT_KEEP;
    }
    if (this.unkept !== (trouble !== undefined)) notify(trouble);
    this.unkept = trouble !== undefined;
    say("kept", this.unkept ? "not kept" : "kept in My scenes");
    if (this.unkept || this.askedToLast) return;
    this.askedToLast = true;
    askToLast(this.store).then((warning) => warning && notify(warning), console.warn);
  }

  follow({ seed, settings, problems, layout, code }: Status): void {
    if (!this.run) return;
    this.layout = Object.keys(layout).length > 0 ? layout : undefined;
    if (code) this.editor.showRules();
    this.mark(Object.values(problems));
    if (seed === this.run.seed && sameTexts(settings, this.run.settings)) return;
    this.run = { ...this.run, seed, settings };
    // A slider must not bring back what another tab has deleted.
    if (this.work && this.store.has(this.work.id)) this.keep();
    else this.address.remember(this.run);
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

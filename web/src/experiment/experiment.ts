// Does for the Experiment panel what a copy of the program does on the desktop. scripts/ui/page/sweeper.lua is its other end.
import type { Folder } from "../engine/instance";
import type { Program } from "../engine/program";
import { download, notifyOf } from "../page/elements";
import type { View } from "../view/view";
import { Sweep } from "./sweep";

type Start = { id: number; words: Record<string, string>; name: string; source: string; going_on: boolean };

export type SweepNews = { kind: "sweep" } & (
  ({ action: "start" } & Start) | { action: "stop" } | { action: "download"; name: string }
);

export type SweepRequest = { kind: "sweep_printed"; id: number; text: string; running: boolean };

export class Experiment {
  private latest?: { sweep: Sweep; folder: Folder; source: string };
  /** Of the start that is being carried out. */
  private id?: number;
  private printed = "";

  constructor(
    private readonly program: Program,
    private readonly view: View,
  ) {}

  hear(news: SweepNews): void {
    if (news.action === "download") {
      if (this.latest) download(news.name, this.latest.sweep.table());
      return;
    }
    this.latest?.sweep.stop();
    [this.id, this.printed] = [news.action === "start" ? news.id : undefined, ""];
    if (news.action !== "start") return;
    void this.carryOut(news)
      .catch(notifyOf)
      .finally(() => this.id === news.id && this.pass(false));
  }

  private async carryOut({ id, words, name, source, going_on }: Start): Promise<void> {
    const { folder } = this.program;
    if (!going_on || this.latest?.folder !== folder || this.latest.source !== source) {
      this.latest = undefined;
      const files = { ...folder, [name]: new TextEncoder().encode(source) };
      let planning = true;
      const sweep = await Sweep.plan(this.program, Object.values(words), files, (record) => {
        if (!planning || this.id === id) this.print(record);
      });
      planning = false;
      if (!sweep || this.id !== id) return;
      this.latest = { sweep, folder, source };
    }
    await this.latest.sweep.work();
  }

  /** The records of a tenth of a second travel together, since each delivery draws the view again. */
  private print(record: string): void {
    if (this.printed === "") setTimeout(() => this.printed && this.pass(true), 100);
    this.printed += `${record}\n`;
  }

  private pass(running: boolean): void {
    if (this.id !== undefined) this.view.ask({ kind: "sweep_printed", id: this.id, text: this.printed, running });
    this.printed = "";
  }
}

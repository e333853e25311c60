// The Questions panel. A worksheet comes with a link, and stays in its tab while the pupil goes on to other scenes.
// Without one there is a single open question, so that any work can be handed in.
import { download, element, make, onClick, part, say } from "../page/elements";
import { sceneFileName, stemOf } from "../page/run";
import type { View } from "../view/view";
import { Answers, hasUnkeptAnswers } from "./answers";
import { followSidePanel, showSidePanel } from "./side_panel";
import { asQuestions, type Questions } from "./questions";
import { Records, type RecordNews } from "./records";
import { writeReport } from "./report";

const OPEN_QUESTION: Questions = { scene: "", list: ["What did you try, and what did you find?"] };
const OF_THIS_TAB = "throng.worksheet";

const NOT_KEPT = "This browser cannot keep all of your work. Press Hand in before you leave this page.";
const START_AGAIN = "Delete the name, the answers and the earlier runs of this worksheet? This cannot be undone.";

function recall(): Questions | undefined {
  try {
    return asQuestions(JSON.parse(sessionStorage.getItem(OF_THIS_TAB) ?? "null"));
  } catch {
    return undefined;
  }
}

function remember(questions: Questions): void {
  try {
    sessionStorage.setItem(OF_THIS_TAB, JSON.stringify(questions));
  } catch {
    // The link brings them again.
  }
}

export class Worksheet {
  private questions = OPEN_QUESTION;
  /** The questions that the open scene came with. */
  private offered?: Questions;
  /** The sheet for which the view has been asked to keep runs. */
  private keeping?: string;
  private readonly name = element("pupil", HTMLInputElement);
  private boxes: (HTMLInputElement | HTMLTextAreaElement)[] = [];
  private readonly records = new Records(() => say("worksheet-news", NOT_KEPT));

  constructor(private readonly view: View) {
    followSidePanel("worksheet");
    onClick("frame-worksheet", () => part("show-worksheet").click());
    onClick("hand-in", () => this.handIn());
    onClick("start-again", () => confirm(START_AGAIN) && this.startAgain());
    part("worksheet").addEventListener("input", ({ target }) => this.typed(target));
    addEventListener("storage", () => this.fill());
    addEventListener("beforeunload", (event) => {
      if (hasUnkeptAnswers()) event.preventDefault();
      this.gather();
    });
    document.addEventListener("visibilitychange", () => document.hidden && this.gather());
    const recalled = recall();
    this.open(recalled ?? OPEN_QUESTION);
    if (recalled) showSidePanel("worksheet");
  }

  follow(offered: Questions | undefined): void {
    if (offered === this.offered) return;
    this.offered = offered;
    if (!offered) return;
    remember(offered);
    if (JSON.stringify(offered) !== this.sheet) this.open(offered);
    showSidePanel("worksheet");
  }

  hear(news: RecordNews): void {
    this.records.take(news);
  }

  private get sheet(): string {
    return JSON.stringify(this.questions);
  }

  private open(questions: Questions): void {
    this.questions = questions;
    const boxes = questions.list.map((_, i) =>
      Object.assign(document.createElement("textarea"), { id: `answer-${i + 1}`, rows: 3, dir: "auto" }),
    );
    this.boxes = [this.name, ...boxes];
    part("answers").replaceChildren(...boxes.map((box, i) => make("li", make("label", questions.list[i] ?? "", box))));
    say("worksheet-news");
    this.fill();
    if (questions !== OPEN_QUESTION || this.boxes.some((box) => box.value)) void this.keepRuns();
  }

  private fill(): void {
    const answers = new Answers(this.sheet);
    for (const box of this.boxes) if (box.value !== answers.get(box.id)) box.value = answers.get(box.id);
  }

  private typed(target: EventTarget | null): void {
    const box = this.boxes.find((box) => box === target);
    if (box) new Answers(this.sheet).set(box.id, box.value);
    say("worksheet-news", hasUnkeptAnswers() ? NOT_KEPT : "");
    void this.keepRuns();
  }

  private async keepRuns(): Promise<void> {
    const { sheet } = this;
    if (this.keeping === sheet) return;
    this.keeping = sheet;
    const records = await this.records.load(sheet);
    const histories = records.flatMap(({ scene, runs }) => (runs ? [[scene, runs.history] as const] : []));
    if (this.keeping === sheet) this.view.ask({ kind: "worksheet", sheet, histories: Object.fromEntries(histories) });
  }

  /** Takes the open scene's runs and plots as they are at this moment. */
  private gather(): void {
    if (this.keeping === undefined) return;
    this.view.ask({ kind: "keep_records" });
    this.view.advance();
  }

  private handIn(): void {
    const pupil = this.name.value.trim();
    if (pupil === "") {
      say("worksheet-news", "Write your name first.");
      this.name.focus();
      return;
    }
    this.gather();
    const { scene, list } = this.questions;
    const answers = list.map((question, i): [string, string] => [question, this.boxes[i + 1]?.value ?? ""]);
    const file = `${stemOf(sceneFileName(`${pupil} - ${scene || "Throng"}`))}.html`;
    download(file, writeReport({ pupil, answers, scenes: this.records.of(this.sheet) }));
    say("worksheet-news", `Your page is the download “${file}”. Give that file to your teacher.`);
  }

  private startAgain(): void {
    const { sheet } = this;
    for (const box of this.boxes) new Answers(sheet).set(box.id, "");
    // The run in the window is never forgotten, so it is ended first.
    this.view.ask({ kind: "command", name: "restart" });
    if (this.keeping === sheet) this.view.ask({ kind: "worksheet", sheet, histories: {} });
    this.records.clear(sheet);
    this.open(this.questions);
    this.name.focus();
  }
}

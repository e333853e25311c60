// Where a teacher types questions, in Share.
import { dialog, element, say, wordsOf } from "../page/elements";
import { stemOf } from "../page/run";
import type { Workspace } from "../page/workspace";
import { MOST_QUESTIONS, readTyped, type Questions } from "./questions";

export class QuestionBox {
  private readonly box = element("questions", HTMLTextAreaElement);

  /** `typed` writes the link again. */
  constructor(
    private readonly workspace: Workspace,
    typed: () => void,
  ) {
    this.box.oninput = () => {
      const count = readTyped(this.box.value).length;
      const tooMany = `These are ${count} questions. The link holds only the first ${MOST_QUESTIONS}.`;
      say("questions-note", count > MOST_QUESTIONS ? tooMany : "");
      try {
        typed();
      } catch (error) {
        say("questions-note", wordsOf(error));
      }
    };
    // They are kept with the scene in My scenes, for the next class.
    const keep = () => {
      const { questions } = this;
      if (questions !== workspace.handout.questions) workspace.setHandout({ ...workspace.handout, questions });
    };
    dialog("share").addEventListener("close", keep);
    addEventListener("pagehide", () => dialog("share").open && keep());
  }

  get questions(): Questions | undefined {
    const [list, given] = [readTyped(this.box.value).slice(0, MOST_QUESTIONS), this.workspace.handout.questions];
    if (list.join("\n") === given?.list.join("\n")) return given;
    return list.length > 0 ? { scene: stemOf(this.workspace.run?.name ?? ""), list } : undefined;
  }

  fill(): void {
    this.box.value = this.workspace.handout.questions?.list.join("\n") ?? "";
    say("questions-note");
  }
}

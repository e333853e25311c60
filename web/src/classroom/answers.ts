// What a pupil has typed on one worksheet. Each box is stored by itself with every keystroke, so two tabs lose nothing.
const PREFIX = "throng.answer.";

/** All that this page has been given, for where there is no storage. */
const unkept = new Map<string, string>();

export const hasUnkeptAnswers = () => unkept.size > 0;

export class Answers {
  constructor(private readonly sheet: string) {}

  get(box: string): string {
    try {
      return unkept.get(this.keyOf(box)) ?? localStorage.getItem(this.keyOf(box)) ?? "";
    } catch {
      return "";
    }
  }

  set(box: string, text: string): void {
    const key = this.keyOf(box);
    unkept.delete(key);
    try {
      if (text === "") localStorage.removeItem(key);
      else localStorage.setItem(key, text);
    } catch {
      if (text !== "") unkept.set(key, text);
    }
  }

  private keyOf(box: string): string {
    return `${PREFIX}${box}.${this.sheet}`;
  }
}

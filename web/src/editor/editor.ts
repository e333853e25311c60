// The code editor beside the view.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  completionKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Prec, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Problem } from "../engine/news";
import { completeScene } from "./completion";

export interface EditorListener {
  edited(source: string): void;
  run(): void;
}

// Tab takes a suggestion and Enter does not, or finishing a line with `end` or `do` would take one by accident.
const COMPLETION_KEYS = [
  { key: "Tab", run: acceptCompletion },
  ...completionKeymap.filter(({ key }) => key !== "Enter"),
];

// Dictation and some tablets' keyboards give several lines as one input. Left to the browser, that rearranges the
// editor's elements, and lines that are out of view are then read back wrongly.
const INSERT_LINES = EditorView.domEventHandlers({
  beforeinput({ inputType, data, isComposing }, view) {
    if (inputType !== "insertText" || isComposing || !data || data.length < 2 || !/[\r\n]/.test(data)) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.paste", scrollIntoView: true });
    return true;
  },
});

/** The first rule, or else whatever runs in every step. */
const RULES = [/^function \w+[:.]step\b/, /^function scene\.update\b/];

/** The line where the rules begin, with the comment above them. */
function firstRuleLine(source: string): number {
  const lines = source.split("\n");
  let at = RULES.map((rule) => lines.findIndex((line) => rule.test(line))).find((found) => found >= 0) ?? 0;
  while (lines[at - 1]?.startsWith("--")) at--;
  return at + 1;
}

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private seen = false;

  constructor(parent: HTMLElement, listener: EditorListener) {
    const run = () => {
      listener.run();
      return true;
    };
    this.extensions = [
      lintGutter(),
      lineNumbers(),
      history(),
      highlightSpecialChars(),
      highlightActiveLine(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      StreamLanguage.define(lua),
      syntaxHighlighting(classHighlighter),
      autocompletion({ override: [completeScene], defaultKeymap: false, icons: false }),
      Prec.highest(
        keymap.of([...["Ctrl-Enter", "Mod-Enter", "Mod-s"].map((key) => ({ key, run })), ...COMPLETION_KEYS]),
      ),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, indentWithTab]),
      INSERT_LINES,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The scene's code" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) listener.edited(this.source);
      }),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
    this.letTabPass();
  }

  get source(): string {
    return this.view.state.doc.toString();
  }

  /** Another scene, so undo must not reach back into the one before. */
  open(source: string): void {
    this.view.setState(EditorState.create({ doc: source, extensions: this.extensions }));
    this.seen = false;
  }

  /** Scrolls to the rules, if this scene's code has not been shown before. */
  showRules(): void {
    if (this.seen) return;
    this.seen = true;
    const { from } = this.line(firstRuleLine(this.source));
    const effects = EditorView.scrollIntoView(from, { y: "start", yMargin: 24 });
    this.view.dispatch({ selection: { anchor: from }, effects });
  }

  mark(problems: Problem[]): void {
    const diagnostics = problems.flatMap(({ line, message, severity }): Diagnostic[] => {
      if (line === undefined) return [];
      const { from, to, text } = this.line(line);
      return [{ from: from + text.length - text.trimStart().length, to, message, severity }];
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  goTo(line?: number): void {
    if (line) this.view.dispatch({ selection: { anchor: this.line(line).to }, scrollIntoView: true });
    this.view.focus();
  }

  /** Tab indents only for someone who has clicked or typed here, and not for one who is tabbing through the page. */
  private letTabPass(): void {
    const { contentDOM } = this.view;
    let arrivesByTab = false;
    const follow = (event: Event) => {
      if (event instanceof KeyboardEvent && event.key === "Shift") return;
      arrivesByTab = event instanceof KeyboardEvent && event.key === "Tab";
      if (!arrivesByTab) this.view.setTabFocusMode(false);
    };
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, follow, true);
    contentDOM.addEventListener("focus", () => this.view.setTabFocusMode(arrivesByTab));
  }

  private line(number: number) {
    const { doc } = this.view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }
}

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

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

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
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The scene's code" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) listener.edited(this.source);
      }),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  get source(): string {
    return this.view.state.doc.toString();
  }

  /** Another scene, so undo must not reach back into the one before. */
  open(source: string): void {
    this.view.setState(EditorState.create({ doc: source, extensions: this.extensions }));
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

  private line(number: number) {
    const { doc } = this.view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }
}

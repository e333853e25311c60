// Offers the names that fit at the cursor, with their documentation.
import {
  completeAnyWord,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Api } from "./api";
import { Suggester } from "./suggest";

declare const SCENE_API: Api;

const KEYWORDS =
  "and break do else elseif end false for function if in local nil not or repeat return then true until while";

export async function completeScene(context: CompletionContext): Promise<CompletionResult | null> {
  if (/comment|string|number/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name)) return null;
  const from = context.matchBefore(/[A-Za-z_]\w*/)?.from ?? context.pos;
  const source = context.state.doc.toString();
  const before = source.slice(0, from);
  const isMember = /[\w)][.:]$/.test(before);
  if (from === context.pos && !isMember && !context.explicit) return null;

  const options = new Map<string, Completion>();
  const offer = (option: Completion) => options.has(option.label) || options.set(option.label, option);
  for (const { name, detail, info } of new Suggester(SCENE_API, source).entries(before))
    offer({ label: name, detail, info: info || undefined, boost: 1 });
  if (!isMember) {
    for (const label of KEYWORDS.split(" ")) offer({ label });
    for (const { label } of (await completeAnyWord(context))?.options ?? []) offer({ label, boost: -1 });
  }
  return { from, options: [...options.values()], validFor: /^\w*$/ };
}

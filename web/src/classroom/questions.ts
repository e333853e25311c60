// A teacher's questions, as they are typed and as a link holds them.
import { CUT, pack, unpack } from "../page/packing";
import { isRecord } from "../page/run";

export interface Questions {
  /** The scene that they were written for. The same questions about another scene are another worksheet. */
  scene: string;
  list: string[];
}

export const MOST_QUESTIONS = 50;

/** A list that was pasted from a document brings its own numbers or bullets. */
export function readTyped(typed: string): string[] {
  const lines = typed.split(/[\n\r\v\u2028]/).map((line) => line.replace(/^\s*(\d{1,2}[.)]\s+|[-*]\s+|•)/, "").trim());
  return lines.filter((line) => line !== "");
}

export function asQuestions(value: unknown): Questions | undefined {
  if (!isRecord(value) || typeof value.scene !== "string" || !Array.isArray(value.list)) return undefined;
  const list: unknown[] = value.list;
  const isWhole = list.every((question) => typeof question === "string");
  return isWhole && list.length > 0 && list.length <= MOST_QUESTIONS ? { scene: value.scene, list } : undefined;
}

export const QUESTIONS_FIELD = {
  name: "questions",
  write: (questions: Questions) => pack(questions),
  read: async (text: string) => {
    const questions = asQuestions(await unpack(text));
    if (!questions) throw new Error(CUT);
    return questions;
  },
};

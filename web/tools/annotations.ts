// Reads the LuaLS annotations of the scene API into the entries that the editor completes from.
import type { Api, Entry } from "../src/editor/api";

interface Comment {
  prose: string[];
  params: { name: string; type: string }[];
  result?: string;
  declared?: string;
}

// A type ends at the first space outside brackets that does not follow a colon, comma or bar.
function splitType(text: string): [type: string, rest: string] {
  let depth = 0;
  for (let i = 0; i < text.length; i++) {
    const letter = text.charAt(i);
    if ("(<{[".includes(letter)) depth++;
    if (")>}]".includes(letter)) depth--;
    if (letter === " " && depth === 0 && !":,|".includes(text.charAt(i - 1)))
      return [text.slice(0, i), text.slice(i + 1)];
  }
  return [text, ""];
}

export function readAnnotations(files: string[]): Api {
  const api: Api = { globals: [], classes: {} };
  const membersOf = (name: string): Entry[] => (api.classes[name] ??= { members: [] }).members;
  const classOf = new Map<string, string>();
  let comment: Comment = { prose: [], params: [] };

  function readTag(tag: string, text: string): void {
    const [, name = "", rest = ""] = /^(\S+?)\??(?:[ :]+(.*))?$/.exec(text) ?? [];
    const [type, info] = splitType(rest);
    if (tag === "class") {
      comment.declared = name;
      api.classes[name] = { members: membersOf(name), parent: type || api.classes[name]?.parent };
    } else if (tag === "field" && comment.declared && /^\w+$/.test(name)) {
      membersOf(comment.declared).push({ name, kind: "field", detail: type, info, type });
    } else if (tag === "param") comment.params.push({ name, type });
    else if (tag === "return") comment.result ??= splitType(text)[0];
    else if (tag === "type") comment.result = text;
    else if (tag === "overload") comment.params.push({ name: "", type: text });
  }

  // `species "fox" { ... }` takes its options in a second call, so they may be named by its result.
  function entry(name: string, kind: Entry["kind"], detail: string): Entry {
    const types = [...comment.params.map((param) => param.type), comment.result ?? ""].join(" ");
    const type = comment.declared ?? /(\w+)\??$/.exec(comment.result ?? "")?.[1];
    return { name, kind, detail, info: comment.prose.join(" "), type, options: /\w+Options/.exec(types)?.[0] };
  }

  function readCode(line: string): void {
    const [, owner, separator, name, parameters] = /^function (?:([\w.]+)([.:]))?(\w+)(\(.*?\))/.exec(line) ?? [];
    const [, local, variable] = /^(local )?(\w+) = /.exec(line) ?? [];
    if (name && parameters) {
      const entries = owner ? membersOf(classOf.get(owner) ?? owner) : api.globals;
      entries.push(entry(name, separator === ":" ? "method" : "function", parameters));
    } else if (variable) {
      comment.declared ??= variable;
      classOf.set(variable, comment.declared);
      if (!local) api.globals.push(entry(variable, "field", ""));
    }
  }

  for (const line of files.join("\n\n").split("\n")) {
    const [, tag, text = ""] = /^---@(\w+) *(.*)/.exec(line) ?? [];
    if (tag) readTag(tag, text);
    else if (line.startsWith("---")) comment.prose.push(line.slice(3).trim());
    else {
      readCode(line);
      comment = { prose: [], params: [] };
    }
  }
  return api;
}

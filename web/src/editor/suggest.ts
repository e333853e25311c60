// Which names fit at a place in a scene. It guesses types from the text, so it works on code that is half written.
import type { Api, Entry } from "./api";

const NAME = String.raw`[A-Za-z_]\w*`;
const ARGUMENTS = String.raw`\((?:[^()]|\([^()]*\))*\)`;
const CHAIN = String.raw`${NAME}(?:${ARGUMENTS})?(?:[.:]${NAME}(?:${ARGUMENTS})?)*`;
const DEEPEST_GUESS = 4;

function plain(names: string, kind: Entry["kind"]): Entry[] {
  return names.split(" ").map((name) => ({ name, kind, detail: "", info: "" }));
}

const LUA_GLOBALS = [
  ...plain("assert error ipairs next pairs pcall print require select setmetatable tonumber tostring type", "function"),
  ...["math", "string", "table"].map((name): Entry => ({ name, kind: "field", detail: "", info: "", type: name })),
];

const LUA_LIBRARIES: Record<string, Entry[]> = {
  math: [
    ...plain("abs acos asin atan ceil cos deg exp floor log max min rad random sin sqrt tan", "function"),
    ...plain("huge pi", "field"),
  ],
  string: plain("find format gmatch gsub len lower match rep sub upper", "function"),
  table: plain("concat insert move pack remove sort unpack", "function"),
};

export class Suggester {
  constructor(
    private readonly api: Api,
    private readonly source: string,
  ) {}

  /** `before` is the text up to the start of the word being typed. */
  entries(before: string): Entry[] {
    const [, chain, separator] = new RegExp(`(${CHAIN})([.:])$`).exec(before.slice(before.lastIndexOf("\n") + 1)) ?? [];
    if (!chain) return /(?<!\.)[.:]$/.test(before) ? [] : (this.options(before) ?? this.globals());
    if (chain === "params") return this.declared(/\bparam[ (]*["'](\w+)/g, "field");
    const type = this.typeOf(chain, 0);
    const known = type ? this.members(type) : [...this.members("Agent"), ...this.members("Vec")];
    const own = !type || type === "Agent" || type === "Species" ? this.ownMembers() : [];
    return [...known, ...own].filter((entry) => (entry.kind === "method") === (separator === ":"));
  }

  private globals(): Entry[] {
    return [...this.api.globals, ...LUA_GLOBALS];
  }

  private members(type: string): Entry[] {
    const { members = [], parent } = this.api.classes[type] ?? {};
    return [...members, ...(parent ? this.members(parent) : []), ...(LUA_LIBRARIES[type] ?? [])];
  }

  private declared(pattern: RegExp, kind: Entry["kind"], text = this.source): Entry[] {
    return [...text.matchAll(pattern)].flatMap((match) => plain(match[1] ?? "", kind));
  }

  // The variables and methods that the scene gives its species.
  private ownMembers(): Entry[] {
    const vars = this.source.match(/(?<=\bvars\s*=\s*\{)(?:[^{}]|\{[^{}]*\})*/g)?.join() ?? "";
    return [...this.declared(/(\w+)\s*=/g, "field", vars), ...this.declared(/\bfunction \w+:(\w+)\(/g, "method")];
  }

  private resolve(chain: string, depth: number): Pick<Entry, "type" | "options"> {
    const [first = "", ...rest] = chain.replace(new RegExp(ARGUMENTS, "g"), "").split(/[.:]/);
    let entry = this.globals().find((global) => global.name === first);
    let type = entry ? entry.type : this.typeOfLocal(first, depth);
    if (first === "vec" && chain.startsWith("vec(")) type = "Vec";
    for (const name of rest) {
      entry = type ? this.members(type).find((member) => member.name === name) : undefined;
      type = entry?.type;
    }
    return { type, options: entry?.options };
  }

  private typeOf(chain: string, depth: number): string | undefined {
    const type = this.resolve(chain, depth).type;
    return type && this.members(type).length > 0 ? type : undefined;
  }

  private typeOfLocal(name: string, depth: number): string | undefined {
    if (name === "self") return "Agent";
    const value = new RegExp(String.raw`\blocal ${name}\s*=\s*(${CHAIN})`).exec(this.source)?.[1];
    return value && depth < DEEPEST_GUESS ? this.typeOf(value, depth + 1) : undefined;
  }

  // The keys of the table that is open here, if it is an argument that the API describes.
  private options(before: string): Entry[] | undefined {
    if (!/[{,]\s*$/.test(before)) return undefined;
    let at = before.length - 1;
    for (let depth = 0; at >= 0 && depth >= 0; at--) {
      if ("})".includes(before.charAt(at))) depth++;
      if ("{(".includes(before.charAt(at))) depth--;
    }
    if (before.charAt(at + 1) !== "{") return undefined;
    const line = before.slice(before.lastIndexOf("\n", at) + 1, at + 1);
    const callee = new RegExp(String.raw`(${CHAIN})\s*(?:"[^"]*"|'[^']*')?\s*\(?$`).exec(line)?.[1];
    if (callee?.endsWith(":spawn"))
      return [...this.members("Agent"), ...this.ownMembers()].filter((entry) => entry.kind === "field");
    const options = callee && this.resolve(callee, 0).options;
    return options ? this.members(options) : undefined;
  }
}

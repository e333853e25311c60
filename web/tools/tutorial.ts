// docs/tutorial.md as the site shows it: a section for each heading, and each example with a button that opens it.
import { Marked } from "marked";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";

/** What follows this links to other documents, which the site does not carry. */
const END = "<!-- the site's tutorial ends here -->";

const escape = (text: string) => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);

/** Marks the lines that the example before did not have. An `end` is new if the line that it closes is. */
function listing(code: string, before: string[]): string {
  const isNewAt = new Map<number, boolean>();
  const lines = code.split("\n").map((line) => {
    const [words, indent] = [line.trim(), line.search(/\S/)];
    if (words !== "end") isNewAt.set(indent, words !== "" && before.length > 0 && !before.includes(words));
    return isNewAt.get(indent) ? `<mark>${escape(line)}</mark>` : `<span>${escape(line)}</span>`;
  });
  return `<pre>${lines.join("")}</pre>`;
}

/** `publish` adds a picture to the site, and gives its address. */
export function renderTutorial(publish: (name: string, data: Uint8Array) => string): string {
  let [before, examples]: [string[], number] = [[], 0];
  const marked = new Marked({
    renderer: {
      heading: ({ text }) => `<h3 tabindex="-1">${escape(text)}</h3>`,
      image: ({ href, text }) =>
        `<img src="${publish(basename(href), readFileSync(join("docs", href)))}" alt="${escape(text)}" loading="lazy">`,
      code: ({ text }) => {
        const opener = `<button id="sky-${++examples}" class="primary" value="${escape(text)}\n">Open this step</button>`;
        const shown = listing(text, before);
        before = text.split("\n").map((line) => line.trim());
        return opener + shown;
      },
    },
  });
  const [text = ""] = readFileSync("docs/tutorial.md", "utf8").split(END);
  const sections = text.split(/^(?=## )/m).slice(1);
  return sections.map((section) => `<section>${marked.parse(section, { async: false })}</section>`).join("");
}

// The one page that a pupil hands in. It is built of nodes, so users' words stay text, and it asks no server for anything.
import { make } from "../page/elements";
import type { ExperimentRecord, Rows, SceneRecord } from "./records";

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const STYLE = `
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h2 { margin-top: 2rem; border-bottom: 1px solid #bbb }
li p { margin: 0.3rem 0 1rem; padding-left: 0.7rem; border-left: 3px solid #0068a5; white-space: pre-wrap }
img { max-width: 100% }
div, pre { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; overflow-wrap: normal }
th, td { padding: 0.2rem 0.5rem; border: 1px solid #bbb; text-align: right }
@media print { table { font-size: 9px } }`;

export interface Report {
  pupil: string;
  answers: [question: string, answer: string][];
  scenes: SceneRecord[];
}

function cellText(cell: string | number): string {
  if (typeof cell === "string" || Number.isInteger(cell)) return String(cell);
  return Number.isFinite(cell) ? String(Number(cell.toPrecision(6))) : "";
}

function table(rows: Rows): HTMLElement {
  const lines = Object.values(rows).map((row, i) =>
    make("tr", ...Object.values(row).map((cell) => make(i === 0 ? "th" : "td", cellText(cell)))),
  );
  return make("div", make("table", make("thead", ...lines.slice(0, 1)), make("tbody", ...lines.slice(1))));
}

function picture(hex: string | undefined, alt: string): HTMLElement[] {
  const bytes = hex?.replace(/../g, (digits) => String.fromCharCode(parseInt(digits, 16)));
  return bytes ? [Object.assign(make("img"), { alt, src: `data:image/png;base64,${btoa(bytes)}` })] : [];
}

const experimentPart = ({ about, rows, picture: chart }: ExperimentRecord) => [
  make("h3", "Experiment"),
  make("p", about),
  ...picture(chart, "The experiment's chart. Its numbers follow."),
  table(rows),
];

function scenePart({ scene, runs, plots, experiments }: SceneRecord): HTMLElement[] {
  // The first row has the headings.
  const ran = runs?.rows[2] && [...picture(plots, "The plots"), make("h3", "Runs"), table(runs.rows)];
  if (!ran && experiments.length === 0) return [];
  return [
    make("h2", runs && runs.title !== scene ? `${runs.title} (${scene})` : scene),
    ...(ran ?? []),
    ...experiments.flatMap(experimentPart),
    ...(runs ? [make("details", make("summary", "The code"), make("pre", runs.source))] : []),
  ];
}

export function writeReport({ pupil, answers, scenes }: Report): string {
  const page = document.implementation.createHTMLDocument(`${pupil}: Throng`);
  const [charset, policy, viewport] = [make("meta"), make("meta"), make("meta")];
  charset.setAttribute("charset", "utf-8");
  Object.assign(policy, { httpEquiv: "Content-Security-Policy", content: POLICY });
  Object.assign(viewport, { name: "viewport", content: "width=device-width" });
  page.documentElement.lang = "en";
  page.head.prepend(charset, policy, viewport, make("style", STYLE));
  const items = answers.map(([question, answer]) =>
    make("li", make("strong", question), make("p", answer.trim() || make("em", "No answer"))),
  );
  page.body.append(
    make("h1", pupil),
    make("p", `Made with Throng, ${new Date().toLocaleString(undefined, { dateStyle: "long", timeStyle: "short" })}`),
    make("h2", "Answers"),
    make("ol", ...items),
    ...scenes.flatMap(scenePart),
  );
  // eslint-disable-next-line no-restricted-properties -- This writes nodes out, and reads no markup.
  return `<!doctype html>\n${page.documentElement.outerHTML}\n`;
}

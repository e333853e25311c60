// The page: fetches the engine, opens the view, and wires up the buttons.
import { Worksheet } from "../classroom/worksheet";
import type { Data } from "../engine/codec";
import type { News, Status } from "../engine/news";
import { Program } from "../engine/program";
import { Experiment } from "../experiment/experiment";
import { followTutorial } from "../tutorial/tutorial";
import { followKeys, moveFocus } from "../view/keys";
import { followMouse } from "../view/mouse";
import { followTouch } from "../view/touch";
import { View, type ViewListener } from "../view/view";
import { followDivider } from "./divider";
import { dialog, download, element, notify, onClick, part, say, wordsOf } from "./elements";
import { followDownloads, followFiles } from "./files";
import { findLoop } from "./find_loop";
import { followFrame } from "./frame";
import { isEmbedded } from "./link";
import { followMyScenes } from "./my_scenes";
import { SceneStore } from "./scene_store";
import { followShare } from "./share";
import { followTopBar } from "./top_bar";
import { Workspace } from "./workspace";

declare global {
  interface Window {
    /** For tests and benchmarks. `probe` answers only if the address has ?probe. */
    throng?: { command: Program["command"]; probe(): Data };
  }
}

const embedded = isEmbedded(location.hash);
const textBox = element("typing", HTMLInputElement);

function dress(view: View, status: Status): void {
  const { gallery, code, zen, stalled, light, typing, unapplied } = status;
  const looks = { gallery, zen, stalled, unapplied, coding: code && !gallery, "code-hidden": status.hide_code };
  for (const [name, on] of Object.entries(looks)) document.body.classList.toggle(name, on);
  document.documentElement.classList.toggle("light", light);
  part("show-code").setAttribute("aria-pressed", String(code));
  say("hint", unapplied ? "Your changes have not run yet" : "Ctrl+Enter runs your changes");
  const settings = Object.entries(status.settings).map((setting) => setting.join(" = "));
  say("blocking", settings.sort().join(", "));
  part("blocked").hidden = !status.blocked || gallery;
  moveFocus(view, textBox, typing);
}

async function hear(news: News, program: Program, view: View, workspace: Workspace): Promise<void> {
  switch (news.kind) {
    case "status":
      dress(view, news);
      workspace.follow(news);
      break;
    case "opened":
      workspace.adopt(news);
      break;
    case "refused":
      workspace.refuse(news.message);
      break;
    case "notice":
      notify(news.message);
      break;
    case "run":
      workspace.apply();
      break;
    case "choose_file":
      part("chooser").click();
      break;
    case "stopped": {
      const loop = await findLoop(program, news);
      if (loop) view.ask({ kind: "found_loop", run: news.run, file: loop.file, line: loop.line });
    }
  }
}

/** A value that was typed in the view counts at once when the user goes on to the rest of the page. */
function followLeaving(view: View): void {
  const leave = ({ target }: Event) => {
    if (!view.status?.typing || (target instanceof Node && part("view").contains(target))) return;
    view.ask({ kind: "leave" });
    view.advance();
  };
  for (const type of ["pointerdown", "focusin"]) document.addEventListener(type, leave, true);
  // A frame hears nothing else of a click on the page around it.
  if (embedded) addEventListener("blur", leave);
}

function followButtons(view: View, workspace: Workspace): void {
  onClick("run", () => workspace.apply());
  for (const id of ["stop", "stop-stalled"]) onClick(id, () => view.ask({ kind: "stop" }));
  onClick("close-code", () => {
    view.ask({ kind: "panels", open: { code: false } });
    view.canvas.focus();
  });
  onClick("clear-settings", () => view.ask({ kind: "clear_settings" }));
  onClick("notice-close", () => notify());
}

async function start(): Promise<void> {
  const program = await Program.fetch();
  const listener: ViewListener = {
    hear: (news) => {
      if (news.kind === "sweep") experiment.hear(news);
      else if (news.kind === "record") worksheet.hear(news);
      else void hear(news, program, view, workspace);
      worksheet.follow(workspace.handout.questions);
    },
    saved: download,
    failed: (reason) => notify(`The view has stopped: ${reason} Your code is safe. Reload the page to go on.`),
  };
  const probed = new URLSearchParams(location.search).has("probe");
  const view = await View.open(program, element("canvas", HTMLCanvasElement), listener, probed);
  const store = new SceneStore(() => localStorage);
  const workspace = new Workspace(program, view, store, embedded);
  const experiment = new Experiment(program, view);
  const worksheet = new Worksheet(view);

  followMouse(view, embedded);
  followTouch(view);
  followKeys(view, textBox);
  followDivider(part("workspace"), part("divider"));
  followLeaving(view);
  followButtons(view, workspace);
  followTopBar(view);
  followShare(program, view, workspace);
  followMyScenes(store, workspace);
  followFiles(view, workspace, store);
  followDownloads(view, workspace);
  dialog("share").addEventListener("close", () => worksheet.follow(workspace.handout.questions));
  followTutorial(workspace);
  if (embedded) followFrame(workspace);
  addEventListener("hashchange", () => void workspace.visit());
  await workspace.visit();

  document.body.classList.toggle("embedded", embedded);
  document.body.classList.remove("starting");
  if (!embedded) view.canvas.focus();
  window.throng = { command: (words, files) => program.command(words, files), probe: () => view.probe() };
}

start()
  .then(
    // Only HTTPS and localhost have service workers. Elsewhere the site works, but not offline.
    () => ("serviceWorker" in navigator ? navigator.serviceWorker.register("service-worker.js") : undefined),
    (error: unknown) => {
      part("starting").textContent = `Throng could not start. ${wordsOf(error)}`;
    },
  )
  .catch(console.warn);

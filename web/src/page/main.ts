// The page: fetches the engine, opens the view, and wires up the buttons.
import type { Data } from "../engine/codec";
import type { News, Status } from "../engine/news";
import { Program } from "../engine/program";
import { followKeys, moveFocus } from "../view/keys";
import { followMouse } from "../view/mouse";
import { followTouch } from "../view/touch";
import { View, type ViewListener } from "../view/view";
import { Workspace } from "./workspace";
import { followCopyButtons, showShare, showMyScenes, siteAddress } from "./dialogs";
import { followDivider } from "./divider";
import { download, element, notify, onClick, part } from "./elements";
import { followFiles } from "./files";
import { findLoop } from "./find_loop";
import { isEmbedded, withoutEmbedding } from "./link";
import { SceneStore } from "./scene_store";

declare global {
  interface Window {
    /** For tests and benchmarks. `probe` answers only if the address has ?probe. */
    throng?: { command: Program["command"]; probe(): Data };
  }
}

const embedded = isEmbedded(location.hash);
const textBox = element("typing", HTMLInputElement);

function dress(view: View, { gallery, code, zen, stalled, light, typing }: Status): void {
  for (const [name, on] of Object.entries({ gallery, zen, stalled, coding: code && !gallery }))
    document.body.classList.toggle(name, on);
  document.documentElement.classList.toggle("light", light);
  moveFocus(view, textBox, typing);
}

async function hear(news: News, program: Program, view: View, workspace: Workspace): Promise<void> {
  switch (news.kind) {
    case "status":
      workspace.follow(news);
      dress(view, news);
      break;
    case "opened":
      workspace.adopt(news);
      break;
    case "refused":
      workspace.refuse(news.message);
      break;
    case "run":
      workspace.apply();
      break;
    case "choose_file":
      part("chooser").click();
      break;
    case "stopped": {
      const line = await findLoop(program, news);
      if (line) view.ask({ kind: "found_loop", run: news.run, line });
    }
  }
}

function followButtons(view: View, workspace: Workspace, store: SceneStore): void {
  onClick("home", () => view.ask({ kind: "gallery" }));
  onClick("run", () => workspace.apply());
  onClick("stop", () => view.ask({ kind: "stop" }));
  onClick("stop-stalled", () => view.ask({ kind: "stop" }));
  onClick("show-my-scenes", () => showMyScenes(store));
  onClick("share", () => workspace.run && showShare(workspace.run));
  onClick("notice-close", () => notify());
  followCopyButtons();
  const leave = element("leave-frame", HTMLAnchorElement);
  leave.href = siteAddress() + withoutEmbedding(location.hash);
}

async function start(): Promise<void> {
  const program = await Program.fetch();
  const listener: ViewListener = {
    hear: (news) => void hear(news, program, view, workspace),
    saved: download,
    failed: (reason) => notify(`The view has stopped: ${reason} Your code is safe. Reload the page to go on.`),
  };
  const probed = new URLSearchParams(location.search).has("probe");
  const view = await View.open(program, element("canvas", HTMLCanvasElement), listener, probed);
  const store = new SceneStore(() => localStorage);
  const workspace = new Workspace(view, store, embedded);

  followMouse(view, embedded);
  followTouch(view);
  followKeys(view, textBox);
  followDivider(part("workspace"), part("divider"));
  followButtons(view, workspace, store);
  followFiles(view, workspace);
  view.ask({ kind: "panels", open: { code: !embedded, plots: !embedded && innerWidth >= 1400 } });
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
      part("starting").textContent = `Throng could not start. ${error instanceof Error ? error.message : ""}`;
    },
  )
  .catch(console.warn);

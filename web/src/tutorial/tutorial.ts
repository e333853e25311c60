// The Tutorial panel. Its steps are docs/tutorial.md, which the build has put into the page.
import { followSidePanel, showSidePanel } from "../classroom/side_panel";
import { element, onClick, part } from "../page/elements";
import type { Workspace } from "../page/workspace";

const PLACE = "throng.tutorial-step";

/** Forgetting the place does no harm, so a browser without storage just does. */
function ifStored<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function followTutorial(workspace: Workspace): void {
  const steps = Array.from(part("steps").querySelectorAll("section"));
  const chooser = element("tutorial-step", HTMLSelectElement);
  const [back, next] = [element("tutorial-back", HTMLButtonElement), element("tutorial-next", HTMLButtonElement)];
  chooser.append(...steps.map((step) => new Option(step.querySelector("h3")?.textContent ?? "")));

  function show(place: number): void {
    steps.forEach((step, i) => (step.hidden = i !== place));
    [chooser.selectedIndex, back.disabled, next.disabled] = [place, place === 0, place === steps.length - 1];
    part("steps").scrollTop = 0;
    ifStored((storage) => storage.setItem(PLACE, String(place)));
  }

  function turn(by: number): void {
    show(chooser.selectedIndex + by);
    steps[chooser.selectedIndex]?.querySelector("h3")?.focus();
  }

  // Each step is a scene of its own, so what the pupil has changed in another stays in My scenes.
  for (const opener of part("steps").querySelectorAll("button"))
    onClick(opener.id, () => workspace.openFile(opener.id, opener.value));
  followSidePanel("tutorial");
  chooser.onchange = () => show(chooser.selectedIndex);
  onClick(back.id, () => turn(-1));
  onClick(next.id, () => turn(1));
  const place = Number(ifStored((storage) => storage.getItem(PLACE)));
  show(place in steps ? place : 0);
  if (new URLSearchParams(location.search).has("tutorial")) showSidePanel("tutorial");
}

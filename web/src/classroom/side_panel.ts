// The place beside the view, which shows the worksheet, the tutorial or nothing.
import { onClick, part } from "../page/elements";

const PANELS = ["worksheet", "tutorial"] as const;
type Panel = (typeof PANELS)[number];

export function showSidePanel(shown?: Panel): void {
  for (const panel of PANELS) {
    part(panel).hidden = panel !== shown;
    part(`show-${panel}`).setAttribute("aria-pressed", String(panel === shown));
  }
  document.body.classList.toggle("guided", shown !== undefined);
}

export function followSidePanel(panel: Panel): void {
  onClick(`show-${panel}`, () => {
    showSidePanel(part(panel).hidden ? panel : undefined);
    part(`${panel}-title`).focus();
  });
  onClick(`close-${panel}`, () => {
    showSidePanel();
    part("canvas").focus();
  });
}

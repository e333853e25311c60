// Throng inside another page, which must stay easy to scroll, and from which work must have a way out.
import { element, notifyOf, onClick, part } from "./elements";
import { siteAddress } from "./link";
import type { Workspace } from "./workspace";

export function followFrame(workspace: Workspace): void {
  // A frame's storage is not the site's, so the link itself must hold everything.
  const leave = element("leave-frame", HTMLAnchorElement);
  const aim = (event: Event) => {
    const handout = { ...workspace.handout, layout: workspace.layout, ownSeed: undefined };
    try {
      leave.href = siteAddress() + (workspace.run ? `#${workspace.link(handout)}` : "");
    } catch (error) {
      leave.href = siteAddress();
      if (event.type !== "click") return;
      event.preventDefault();
      notifyOf(error);
    }
  };
  leave.href = siteAddress();
  for (const type of ["click", "focus", "pointerdown"]) leave.addEventListener(type, aim);

  // A swipe over the cover scrolls the page around it. It comes back when the user has gone on to something else.
  const cover = part("cover");
  onClick("cover", () => {
    cover.hidden = true;
    part("canvas").focus();
  });
  addEventListener("blur", () => (cover.hidden = false));
  new IntersectionObserver(([seen]) => (cover.hidden &&= !!seen?.isIntersecting)).observe(document.body);
}

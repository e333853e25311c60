// The bar along the top. On a narrow screen, most of its buttons fold into a menu.
import type { View } from "../view/view";
import { onClick, part } from "./elements";

export function followTopBar(view: View): void {
  const [toggle, menu] = [part("show-menu"), part("menu")];
  const isOpen = () => toggle.getAttribute("aria-expanded") === "true";
  const setOpen = (open: boolean) => toggle.setAttribute("aria-expanded", String(open));
  const close = () => {
    // A dialog gives the focus back to where it was, which must still be on the screen.
    if (isOpen()) toggle.focus();
    setOpen(false);
  };
  const closeUnlessWithin = ({ target }: Event) => {
    if (!(target instanceof Node && (menu.contains(target) || toggle.contains(target)))) setOpen(false);
  };
  toggle.onclick = () => setOpen(!isOpen());
  menu.addEventListener("click", close, true);
  addEventListener("keydown", ({ key }) => key === "Escape" && close());
  addEventListener("pointerdown", closeUnlessWithin);
  addEventListener("focusin", closeUnlessWithin);

  onClick("home", () => view.ask({ kind: "gallery" }));
  onClick("show-code", () => view.ask({ kind: "command", name: "panel.code" }));
}

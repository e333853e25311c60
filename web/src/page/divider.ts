// The bar that shares the workspace between the view and the editor.
const [LEAST, MOST, NUDGE] = [0.15, 0.8, 0.04];

export function followDivider(workspace: HTMLElement, divider: HTMLElement): void {
  let share = 0.38;
  const resize = (wanted: number) => {
    share = Math.min(Math.max(wanted, LEAST), MOST);
    workspace.style.setProperty("--share", `${share * 100}%`);
    divider.setAttribute("aria-valuenow", (share * 100).toFixed());
  };
  resize(share);
  divider.onpointerdown = (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (!divider.hasPointerCapture(pointerId)) return;
    const box = workspace.getBoundingClientRect();
    const stacked = divider.offsetWidth > divider.offsetHeight;
    resize(stacked ? (box.bottom - clientY) / box.height : (box.right - clientX) / box.width);
  };
  divider.onkeydown = ({ key }) => {
    if (key.startsWith("Arrow")) resize(share + (key === "ArrowLeft" || key === "ArrowUp" ? NUDGE : -NUDGE));
  };
}

// Share: a link, its QR code and an <iframe>, and a word on whatever the link cannot hold.
import { encode } from "uqr";
import { QuestionBox } from "../classroom/question_box";
import type { Program } from "../engine/program";
import type { View } from "../view/view";
import { sizeOf } from "./beside";
import { dialog, element, make, onClick, part, say } from "./elements";
import type { Handout } from "./handout";
import { siteAddress } from "./link";
import type { Run } from "./run";
import type { Workspace } from "./workspace";

/** The most that any QR code holds, and the most that a camera reads from across a room. */
const QR = { longest: 2953, easy: 600 };
const PATIENCE = 10_000;
const FRAME = 'width="100%" height="540" style="border: 0" title="Throng" allow="fullscreen"';

const BY_HAND =
  "The link does not hold walls that you drew, or anything else that you changed by hand during the run. To pass those on, download a snapshot.";
const FROM_SNAPSHOT = "The link starts from the beginning, and not from your snapshot. To pass that on, send its file.";
const SLIDERS_MOVED = "You changed parameters during this run. The link starts with them as they are now.";

const isChecked = (id: string) => element(id, HTMLInputElement).checked || undefined;

function drawQr(link: string): void {
  const fits = link.length <= QR.longest;
  part("qr").hidden = !fits;
  const [length, most] = [link.length, QR.longest].map((count) => count.toLocaleString("en"));
  const tooLong = `This link is too long for a QR code: it has ${length} characters, and a code holds ${most}. Copy it instead.`;
  const dense =
    "This link is long, so its QR code is fine-grained. Click the code to make it large, and scan it from near by.";
  say("qr-note", !fits ? tooLong : link.length > QR.easy ? dense : "Click the code to show it to the class.");
  if (!fits) return;
  const { size, data } = encode(link, { ecc: "L", boostEcc: true, border: 4 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  element("qr-picture", SVGSVGElement).setAttribute("viewBox", `0 0 ${size} ${size}`);
  element("qr-squares", SVGPathElement).setAttribute("d", squares.join(""));
}

/** Why the code on the screen, which may never have been run, would not start. */
async function failureOf(program: Program, { name, source, seed, settings }: Run): Promise<string | undefined> {
  const start = (settings: Run["settings"]) => {
    const sets = Object.entries(settings).flatMap((setting) => ["--set", setting.join("=")]);
    const words = ["run", `./${name}`, "--steps", "0", "--seed", seed, ...sets];
    return program.command(words, { [name]: new TextEncoder().encode(source) }, PATIENCE).catch(() => undefined);
  };
  let outcome = await start(settings);
  // The command line refuses a setting whose parameter has gone, and a link does not.
  if (outcome?.status === 2) outcome = await start({});
  return outcome?.status ? outcome.err.replace(/^\.\//gm, "").trim() : undefined;
}

export function followShare(program: Program, view: View, workspace: Workspace): void {
  let showings = 0;
  const questionBox = new QuestionBox(workspace, write);

  function warn(...warnings: (string | false | undefined)[]): void {
    part("share-warnings").append(...warnings.flatMap((warning) => (warning ? [make("li", warning)] : [])));
  }

  function write(): void {
    const handout: Handout = {
      ...workspace.handout,
      layout: isChecked("keep-layout") && workspace.layout,
      hideCode: isChecked("hide-code"),
      paused: isChecked("start-paused"),
      ownSeed: isChecked("own-seed"),
      questions: questionBox.questions,
    };
    const fields = workspace.link(handout);
    const link = `${siteAddress()}#${fields}`;
    element("link", HTMLInputElement).value = link;
    element("frame", HTMLInputElement).value =
      `<iframe src="${siteAddress()}#embed&amp;${fields.replace(/&/g, "&amp;")}" ${FRAME}></iframe>`;
    for (const id of ["link", "frame"]) part(`copy-${id}`).textContent = "Copy";
    drawQr(link);
  }

  onClick("share", async () => {
    const [run, showing] = [workspace.run, ++showings];
    if (!run) return;
    questionBox.fill();
    try {
      write();
    } catch (error) {
      if (!run.files || sizeOf(run.files) < run.source.length) throw error;
      throw new Error("The files beside this scene are too large for a link. Download the scene, and pass on the zip.");
    }
    const { by_hand, from_snapshot, sliders_moved } = view.status ?? {};
    part("share-warnings").replaceChildren();
    warn(by_hand && BY_HAND, from_snapshot && FROM_SNAPSHOT, sliders_moved && SLIDERS_MOVED);
    part("qr").classList.remove("large");
    dialog("share").showModal();
    part("copy-link").focus();
    const isProven = view.status?.started && !view.status.unapplied;
    const failure = isProven ? undefined : await failureOf(program, run);
    if (showing === showings)
      warn(failure && `This scene does not start, so the link will open with an error: ${failure}`);
  });
  for (const box of part("share-options").querySelectorAll("input")) onClick(box.id, write);
  onClick("qr", () => part("qr").classList.toggle("large"));
  dialog("share").addEventListener("cancel", (event) => {
    if (part("qr").classList.contains("large")) event.preventDefault();
    part("qr").classList.remove("large");
  });
  for (const id of ["link", "frame"]) followCopyButton(id);
}

function followCopyButton(id: string): void {
  const box = element(id, HTMLInputElement);
  box.onfocus = () => box.select();
  onClick(`copy-${id}`, async () => {
    box.focus();
    // A page on plain HTTP has no clipboard, but its user has.
    const copied =
      isSecureContext &&
      (await navigator.clipboard.writeText(box.value).then(
        () => true,
        () => false,
      ));
    part(`copy-${id}`).textContent = copied ? "Copied" : "Press Ctrl+C";
  });
}

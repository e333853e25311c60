// Runs before the rest, and in browsers too old to parse the rest, so that they get a message and not a blank page.
declare const PAGE_SCRIPT: string;

// A module whose one function returns a vector.
// prettier-ignore
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

const NEWER_BROWSER = "Throng runs in Chrome or Edge 91, Firefox 113, Safari 16.4, and their later versions.";

function say(message: string): void {
  const status = document.getElementById("starting");
  if (status) status.textContent = message;
}

if (location.protocol === "file:") {
  say("Throng cannot run from a folder. Put this folder on a web server, and open its address there.");
} else if (typeof WebAssembly !== "object" || !WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
  say(`This browser lacks WebAssembly SIMD, or has it turned off. ${NEWER_BROWSER}`);
} else if (typeof CompressionStream !== "function" || typeof HTMLDialogElement !== "function") {
  say(`This browser is too old. ${NEWER_BROWSER}`);
} else {
  const script = document.createElement("script");
  script.src = PAGE_SCRIPT;
  script.onerror = () => say("Throng could not be fetched. Check the connection, then reload this page.");
  document.head.appendChild(script);
}

export {};

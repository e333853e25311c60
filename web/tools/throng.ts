// Throng's command line, run in a worker of the built site: node throng.js SITE_FOLDER WORDS...
// A word that is the path of a file brings that file along.
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { command, launch, waitForEngine } from "./chromium";
import { serve } from "./server";

const [folder = "build/web", ...words] = process.argv.slice(2);
const paths = words.filter((word) => statSync(word, { throwIfNoEntry: false })?.isFile());
const host = await serve(folder, 0);
const browser = await launch();
try {
  const page = await browser.newPage();
  await page.goto(host.address);
  await waitForEngine(page);
  const files = Object.fromEntries(paths.map((path) => [basename(path), readFileSync(path)]));
  const outcome = await command(
    page,
    words.map((word) => (paths.includes(word) ? basename(word) : word)),
    files,
  );
  process.stdout.write(outcome.out);
  process.stderr.write(outcome.err);
  process.exitCode = outcome.status;
} finally {
  await browser.close();
  host.close();
}

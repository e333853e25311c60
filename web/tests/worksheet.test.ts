// Questions in a link, answers that last, and the page that is handed in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readTyped } from "../src/classroom/questions";
import { columnOf, enters, handsIn, LAPTOP, runsAgainTo, sets, sharesQuestions } from "./classroom_support";
import { host, linkTo, User } from "./support";
import { until } from "./webdriver";

const MARKUP = `</p></title></pre><script>document.title = 1</script><img src=x> & "Ωμέγα" $&`;

const RAMP = `scene { title = [[${MARKUP}]] }
param "slope" { default = 1, min = 0, max = 9 }
measure("<b>height", function() return params.slope * world.steps end)`;

test("questions that were pasted from a document lose its numbers, bullets and empty lines", () => {
  const typed = "1. Why?\r\n\r\n 2)\tHow far? \n•\tWhen?\n- Who?\n-3 or 3?\n2.5 is R0. Is it enough?";
  assert.deepEqual(readTyped(typed), ["Why?", "How far?", "When?", "Who?", "-3 or 3?", "2.5 is R0. Is it enough?"]);
});

/** The store is written in the background, which a test's reload could overtake and a person's cannot. */
async function awaitsKept(user: User, height: number): Promise<void> {
  const stored = () =>
    new Promise<string>((resolve) => {
      const opening = indexedDB.open("throng-worksheets");
      opening.onsuccess = () => {
        const reading = opening.result.transaction("records").objectStore("records").getAll();
        reading.onsuccess = () => {
          opening.result.close();
          resolve(JSON.stringify(reading.result, (key, value: unknown) => (key === "history" ? "" : value)));
        };
      };
    });
  const written = new RegExp(`:"?${height}"?[,}]`);
  await until(`a kept run of height ${height}`, async () => written.test(await user.page.evaluate(stored)));
}

test("answers and runs outlast a reload and a closed tab, and are handed in as text", async (t) => {
  const teacher = await User.arrive(t, LAPTOP);
  await teacher.runs(RAMP);
  await teacher.page.click("#close-code");
  const link = await sharesQuestions(teacher, `Why?\n${MARKUP}`, "#start-paused");
  await teacher.reads("#answers", /Why\?/);
  await teacher.page.reload();
  await teacher.sees("the scene again", (probe) => probe.settled);
  await teacher.shares();
  assert.equal(await teacher.page.inputValue("#questions"), `Why?\n${MARKUP}`);

  const first = await User.arrive(t, LAPTOP);
  await first.visit(link);
  await first.page.click("#hand-in");
  await first.reads("#worksheet-news", /name first/);
  await first.page.keyboard.insertText(MARKUP);
  await first.page.keyboard.press("Tab");
  await first.page.keyboard.insertText(`Two\nlines ${MARKUP}`);
  await enters(first, "controls/until", 20);
  await first.sees("the end", (probe) => probe.steps === 20 && !probe.running);
  await sets(first, "slope", 2);
  await runsAgainTo(first, 20);
  await awaitsKept(first, 40);
  await first.page.reload();
  await first.sees("the scene again", (probe) => probe.settled);
  assert.equal(await first.page.inputValue("#answer-1"), `Two\nlines ${MARKUP}`);

  const pupil = new User(await first.page.context().newPage());
  await first.page.close();
  await pupil.visit(link);
  await sets(pupil, "slope", 3);
  await enters(pupil, "controls/until", 10);
  await pupil.sees("the end", (probe) => probe.steps === 10 && !probe.running);
  const page = await handsIn(pupil);
  assert.equal(await page.textContent("h1"), MARKUP);
  assert.deepEqual(await page.locator("li strong").allTextContents(), ["Why?", MARKUP]);
  assert.deepEqual(await page.locator("li p").allTextContents(), [`Two\nlines ${MARKUP}`, "No answer"]);
  assert.deepEqual(await columnOf(page, 0, "run"), ["1", "2", "3"]);
  assert.deepEqual(await columnOf(page, 0, "<b>height (end)"), ["20", "40", "30"]);
  assert.deepEqual([await page.locator("script, b").count(), await page.locator("img").count()], [0, 1]);

  pupil.page.once("dialog", (dialog) => void dialog.accept());
  const { runs } = await pupil.sees("the view", () => true);
  await pupil.page.click("#start-again");
  await pupil.sees("a new run", (probe) => probe.runs > runs && probe.settled && probe.steps === 10 && !probe.running);
  await awaitsKept(pupil, 30);
  await pupil.page.reload();
  await pupil.sees("the scene again", (probe) => probe.settled);
  assert.deepEqual([await pupil.page.inputValue("#pupil"), await pupil.page.inputValue("#answer-1")], ["", ""]);
  await pupil.page.fill("#pupil", "Next");
  assert.deepEqual(await columnOf(await handsIn(pupil), 0, "run"), ["1"]);
});

test("another worksheet has its own answers, and a link whose questions are cut is refused", async (t) => {
  const user = await User.arrive(t, LAPTOP);
  await user.visit("#scene=segregation&paused");
  await user.sees("the town", (probe) => probe.settled);
  const one = await sharesQuestions(user, "One?");
  await user.page.fill("#answer-1", "Yes");
  await sharesQuestions(user, "Two?");
  await user.reads("#answers", /Two\?/);
  assert.equal(await user.page.inputValue("#answer-1"), "");
  await user.visit(one);
  await user.reads("#answers", /One\?/);
  assert.equal(await user.page.inputValue("#answer-1"), "Yes");
  await user.page.goto(`${host.address}?probe${one.slice(0, -9)}`);
  await user.reads("#notice", /cut short/);
});

test("without storage a pupil is warned, and can still hand in", async (t) => {
  const user = await User.arrive(t, LAPTOP);
  await user.page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
      Object.defineProperty(window, name, {
        get: () => {
          throw new DOMException("Forbidden", "SecurityError");
        },
      });
  });
  await user.visit(await linkTo(RAMP));
  await user.sees("steps", (probe) => Number(probe.steps) > 3);
  await user.page.click("#show-worksheet");
  await user.page.fill("#pupil", "Ada");
  await user.page.fill("#answer-1", "It rises.");
  await user.reads("#worksheet-news", /cannot keep/);
  const page = await handsIn(user);
  assert.equal(await page.textContent("li p"), "It rises.");
  assert.deepEqual(await columnOf(page, 0, "slope"), ["1"]);
});

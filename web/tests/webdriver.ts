// A Tab and a Visitor over WebDriver. Like Playwright's, each action waits until its element is ready for it.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { By, error, Key, type Actions, type WebDriver } from "selenium-webdriver";
import type { Browser } from "../tools/browsers";
import { scratch } from "./fixtures";
import { PATIENCE, Visitor, type Locator, type Tab } from "./visitor";

const KEYS: Record<string, string> = {
  ArrowLeft: Key.ARROW_LEFT,
  Control: Key.CONTROL,
  End: Key.END,
  Enter: Key.RETURN,
  Escape: Key.ESCAPE,
  Shift: Key.SHIFT,
  Space: Key.SPACE,
  Tab: Key.TAB,
};

const NOT_READY = [
  error.ElementClickInterceptedError,
  error.ElementNotInteractableError,
  error.NoSuchElementError,
  error.StaleElementReferenceError,
];

export async function until<Found>(what: string, look: () => Found | Promise<Found>): Promise<NonNullable<Found>> {
  let cause: unknown;
  for (const end = Date.now() + PATIENCE; Date.now() < end;) {
    try {
      const found = await look();
      if (found) return found;
    } catch (thrown) {
      if (!NOT_READY.some((kind) => thrown instanceof kind)) throw thrown;
      cause = thrown;
    }
    await sleep(40);
  }
  throw new Error(`Never saw ${what}.`, { cause });
}

/** The first element that has this selector and this text. */
class DrivenLocator implements Locator {
  constructor(
    private readonly tab: DrivenTab,
    private readonly selector: string,
    private readonly text = /(?:)/,
  ) {}

  filter = ({ hasText }: { hasText: RegExp }) => new DrivenLocator(this.tab, this.selector, hasText);
  first = () => this;
  count = async () => (await this.all()).length;
  isVisible = async () => !!(await this.all())[0]?.visible;
  textContent = async () => (await this.all())[0]?.text ?? null;
  boundingBox = async () => (await this.all())[0] ?? null;

  async waitFor(): Promise<void> {
    await until(`${this.selector} with ${this.text.source}`, this.isVisible);
  }

  async focus(): Promise<void> {
    await this.waitFor();
    await this.tab.evaluate((selector) => document.querySelector<HTMLElement>(selector)?.focus(), this.selector);
  }

  async press(keys: string): Promise<void> {
    await this.focus();
    await this.tab.keyboard.press(keys);
  }

  private async all() {
    const describe = (selector: string) =>
      Array.from(document.querySelectorAll(selector), (element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        const visible = width * height > 0 && getComputedStyle(element).visibility === "visible";
        return { x, y, width, visible, text: element.textContent };
      });
    return (await this.tab.evaluate(describe, this.selector)).filter(({ text }) => this.text.test(text));
  }
}

export class DrivenTab implements Tab {
  private pointer = { x: 0, y: 0 };

  constructor(public browser: Browser) {}

  private get driver(): WebDriver {
    return this.browser.driver;
  }

  keyboard = {
    press: async (chord: string) => {
      const keys = chord.split("+").map((name) => KEYS[name] ?? name);
      const actions = this.driver.actions();
      for (const key of keys) actions.keyDown(key);
      for (const key of keys.reverse()) actions.keyUp(key);
      await actions.perform();
    },
    type: (text: string) => this.driver.actions().sendKeys(text.replaceAll("\n", Key.RETURN)).perform(),
    /** WebDriver has only keys, so the text goes through the clipboard. */
    insertText: async (text: string) => {
      await this.evaluate((text) => {
        const copy = (event: ClipboardEvent) => {
          event.clipboardData?.setData("text/plain", text);
          event.preventDefault();
          event.stopPropagation();
        };
        addEventListener("copy", copy, { capture: true, once: true });
      }, text);
      await this.keyboard.press("Control+c");
      await this.keyboard.press("Control+v");
    },
  };

  mouse = {
    move: (x: number, y: number) => this.moved(x, y).perform(),
    click: (x: number, y: number) => this.moved(x, y).press().release().perform(),
    wheel: (byX: number, byY: number) => {
      // Selenium's types lack it.
      const actions = this.driver.actions() as Actions & { scroll(...where: number[]): Actions };
      return actions.scroll(this.pointer.x, this.pointer.y, byX, byY).perform();
    },
  };

  /** Values cross as JSON, since the drivers differ on `undefined`. */
  async evaluate<Result, Given>(script: (given: Given) => Result | Promise<Result>, given?: Given): Promise<Result> {
    const call = `(${script.toString()})(JSON.parse(arguments[0]).given)`;
    const body = `return Promise.resolve(${call}).then((result) => JSON.stringify({ result }))`;
    const answer = await this.driver.executeScript<string>(body, JSON.stringify({ given }));
    return (JSON.parse(answer) as { result: Result }).result;
  }

  locator = (selector: string) => new DrivenLocator(this, selector);
  goto = (address: string) => this.driver.get(address);
  inputValue = (selector: string) => this.find(selector).getProperty("value");

  async click(selector: string): Promise<void> {
    await this.locator(selector).waitFor();
    await until(`${selector} take a click`, () =>
      this.find(selector)
        .click()
        .then(() => true),
    );
  }

  async check(selector: string): Promise<void> {
    if (!(await this.find(selector).isSelected())) await this.click(selector);
  }

  async fill(selector: string, text: string): Promise<void> {
    await this.locator(selector).press("Control+a");
    await this.keyboard.insertText(text);
    await until(`the text in ${selector}`, async () => (await this.inputValue(selector)) === text);
  }

  find = (selector: string) => this.driver.findElement(By.css(selector));

  private moved(x: number, y: number): Actions {
    this.pointer = { x: Math.round(x), y: Math.round(y) };
    return this.driver.actions().move({ ...this.pointer, duration: 0 });
  }
}

export class DrivenUser extends Visitor {
  private constructor(
    private readonly launch: () => Promise<Browser>,
    override readonly page: DrivenTab,
  ) {
    super(page);
  }

  static async arrive(launch: () => Promise<Browser>): Promise<DrivenUser> {
    return new DrivenUser(launch, new DrivenTab(await launch()));
  }

  get browser(): Browser {
    return this.page.browser;
  }

  /** Quits with the page still open, and starts the browser again on the same profile. */
  async relaunches(): Promise<void> {
    await this.browser.quit();
    this.page.browser = await this.launch();
  }

  /** Fails if the page that is left has thrown, or has asked for what its security policy forbids. */
  async leaves(address = "about:blank"): Promise<void> {
    const faults = await this.page.evaluate(() => (window as { faults?: string[] }).faults ?? []);
    await this.page.goto(address);
    assert.deepEqual(faults, []);
  }

  /** Always loads the page anew, even where only what follows the # differs. */
  override async visit(hash?: string, address?: string): Promise<void> {
    await this.leaves();
    await super.visit(hash, address);
    await this.page.evaluate(() => {
      const { faults } = Object.assign(window, { faults: [] as string[] });
      addEventListener("error", ({ message }) => faults.push(message));
      addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
      addEventListener("securitypolicyviolation", ({ blockedURI }) => faults.push(`asked for ${blockedURI}`));
    });
  }

  async downloads(kind: "scene" | "snapshot" | "picture") {
    await this.chooses("#show-downloads");
    return this.receives(() => this.page.click(`#download-${kind}`));
  }

  async opens(name: string, bytes: Buffer): Promise<void> {
    writeFileSync(join(scratch, name), bytes);
    await this.page.find("#chooser").sendKeys(join(scratch, name));
  }

  async receives(action: () => Promise<void>): Promise<{ name: string; bytes: Buffer }> {
    const { downloads } = this.browser;
    for (const name of readdirSync(downloads)) rmSync(join(downloads, name));
    await action();
    // Until it is whole, a download has another name, and may have an empty file beside it.
    return until("the download", () => {
      const [name, ...others] = readdirSync(downloads);
      if (!name || others.length > 0 || /^\.|\.(crdownload|part|wkdownload)$/.test(name)) return undefined;
      const bytes = readFileSync(join(downloads, name));
      return bytes.length > 0 ? { name, bytes } : undefined;
    });
  }
}

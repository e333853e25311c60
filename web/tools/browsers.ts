// Chromium, Firefox and WebKitGTK as the system has them, each under its own WebDriver server. Storage is partitioned as
// it is for users. Their background traffic is off, and a proxy that passes nothing on gets all that is not for loopback.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Builder, type WebDriver } from "selenium-webdriver";

export const ENGINES = ["chromium", "firefox", "webkit"] as const;
export type Engine = (typeof ENGINES)[number];

const PATIENCE = 120_000;
const WINDOW = { width: 1000, height: 740 };

interface Places {
  profile: string;
  downloads: string;
  /** The ports of the WebDriver server and of the proxy. */
  port: number;
  proxy: number;
}

interface Recipe {
  server: [program: string, ...options: string[]];
  capabilities: object;
  needsDisplay?: boolean;
}

const chromium = ({ profile, downloads, port, proxy }: Places): Recipe => ({
  server: ["chromedriver", `--port=${port}`],
  capabilities: {
    browserName: "chrome",
    "goog:chromeOptions": {
      args: [
        "headless",
        "no-sandbox",
        `user-data-dir=${profile}`,
        `window-size=${WINDOW.width},${WINDOW.height}`,
        `proxy-server=127.0.0.1:${proxy}`,
        "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
        "disable-features=AutofillServerCommunication,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,Translate",
        ...[
          "background-networking",
          "breakpad",
          "component-update",
          "dev-shm-usage",
          "extensions",
          "gpu",
          "quic",
          "sync",
        ].map((feature) => `disable-${feature}`),
      ],
      prefs: {
        "download.default_directory": downloads,
        "profile.default_content_setting_values.automatic_downloads": 1,
      },
    },
  },
});

// geckodriver itself turns off updates, Safe Browsing, studies and most reports.
const firefox = ({ profile, downloads, port, proxy }: Places): Recipe => ({
  server: ["geckodriver", `--port=${port}`, "--websocket-port=0"],
  capabilities: {
    browserName: "firefox",
    "moz:firefoxOptions": {
      args: ["-headless", "-profile", profile, `--width=${WINDOW.width}`, `--height=${WINDOW.height}`],
      // Without the first, a released Firefox ignores services.settings.server.
      env: { MOZ_REMOTE_SETTINGS_DEVTOOLS: "1", MOZ_CRASHREPORTER_DISABLE: "1" },
      prefs: {
        "network.cookie.cookieBehavior": 5, // Total Cookie Protection
        "browser.download.folderList": 2,
        "browser.download.dir": downloads,
        "browser.download.alwaysOpenPanel": false,
        "dom.ipc.processPrelaunch.enabled": false,
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": proxy,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": proxy,
        "network.proxy.allow_bypass": false,
        "network.proxy.failover_direct": false,
        "network.dns.forceResolve": "127.0.0.1",
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "datareporting.policy.dataSubmissionEnabled": false,
        "datareporting.usage.uploadEnabled": false,
        "telemetry.fog.test.localhost_port": -1,
        "extensions.systemAddon.update.enabled": false,
        "media.gmp-manager.updateEnabled": false,
        "browser.region.network.url": "",
        "browser.newtabpage.enabled": false,
        "dom.push.connection.enabled": false,
      },
    },
  },
});

const webkit = ({ profile, downloads, port, proxy }: Places): Recipe => ({
  server: ["WebKitWebDriver", `--port=${port}`],
  needsDisplay: true,
  capabilities: {
    browserName: "webkit",
    "webkitgtk:browserOptions": {
      binary: resolve("web/tools/webkit.py"),
      args: [profile, downloads, `http://127.0.0.1:${proxy}`],
    },
  },
});

const RECIPES = { chromium, firefox, webkit };

/** No desktop round the browser, and no graphics card. */
const ALONE = {
  DBUS_SESSION_BUS_ADDRESS: "disabled:",
  GDK_BACKEND: "x11",
  GIO_USE_VFS: "local",
  GSETTINGS_BACKEND: "memory",
  NO_AT_BRIDGE: "1",
  WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  WEBKIT_DISABLE_DMABUF_RENDERER: "1",
};

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}

async function startDisplay(): Promise<[ChildProcess, string]> {
  const options = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", `${WINDOW.width}x${WINDOW.height}x24`];
  const display = spawn("Xvfb", options, { stdio: ["ignore", "pipe", "ignore"] });
  await once(display, "spawn");
  const [number] = (await once(display.stdout, "data", { signal: AbortSignal.timeout(PATIENCE) })) as [Buffer];
  return [display, `:${number.toString().trim()}`];
}

export interface Browser {
  driver: WebDriver;
  downloads: string;
  /** Is over once the browser's processes have ended. */
  quit(): Promise<void>;
}

/** A second launch in the same folder finds the profile as the first left it. */
export async function launch(engine: Engine, folder: string): Promise<Browser> {
  const [profile, downloads] = [join(folder, "profile"), join(folder, "downloads")];
  for (const path of [profile, downloads]) mkdirSync(path, { recursive: true });
  const deadEnd = createServer((_, response) => response.destroy()).unref();
  const [proxy, port] = [await listen(deadEnd), await freePort()];
  const { server, capabilities, needsDisplay } = RECIPES[engine]({ profile, downloads, port, proxy });
  const [display, DISPLAY] = needsDisplay ? await startDisplay() : [];

  const env = { PATH: process.env.PATH, LANG: "C.UTF-8", HOME: folder, DISPLAY, ...ALONE };
  const child = spawn(server[0], server.slice(1), { env, detached: true });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data: Buffer) => (log += data.toString()));
  // The browser's processes inherit the pipes, which close when the last of them ends.
  const ended = new Promise((resolve) => child.on("close", resolve));
  const kill = () => {
    display?.kill();
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // Nothing was left.
    }
  };
  process.once("exit", kill);
  const end = async () => {
    child.kill();
    await Promise.race([ended, sleep(PATIENCE / 4, undefined, { ref: false })]);
    kill();
    process.off("exit", kill);
    deadEnd.close();
  };

  try {
    await once(child, "spawn");
    const address = `http://127.0.0.1:${port}`;
    const answers = () => fetch(`${address}/status`).then(Boolean, () => false);
    for (const until = Date.now() + PATIENCE; !(await answers());) {
      if (child.exitCode !== null || Date.now() > until) throw new Error(`${server[0]} does not answer.`);
      await sleep(50);
    }
    const driver = await new Builder()
      .disableEnvironmentOverrides()
      .usingServer(address)
      .withCapabilities({ ...capabilities, timeouts: { script: PATIENCE, pageLoad: PATIENCE } })
      .build();
    return { driver, downloads, quit: () => driver.quit().finally(end) };
  } catch (cause) {
    await end();
    throw new Error(`${engine} did not start. ${log}`, { cause });
  }
}

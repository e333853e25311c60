// The plainest static host: one folder under one path, on localhost, with no special headers.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

export interface Host {
  address: string;
  close(): void;
}

/** Port 0 takes any free one. */
export function serve(folder: string, port: number, path = "/"): Promise<Host> {
  const server = createServer((request, response) => {
    const wanted = (request.url ?? "").replace(/\?.*/, "");
    const name = wanted.slice(path.length) || "index.html";
    const file = wanted.startsWith(path) && /^[\w-]+\.\w+$/.test(name) ? readFile(join(folder, name)) : undefined;
    Promise.resolve(file).then(
      (data) =>
        response
          .writeHead(data ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" })
          .end(data),
      () => response.writeHead(404).end(),
    );
  });
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen(port, "127.0.0.1", () => {
      resolve({ address: `http://localhost:${(server.address() as AddressInfo).port}${path}`, close });
    });
  });
}

// Serves the built site: node serve.js SITE_FOLDER [PORT]
import { serve } from "./server";

const [folder = "build/web", port = "8000"] = process.argv.slice(2);
try {
  if (!/^\d+$/.test(port)) throw new Error("a port is a number, such as 8000");
  console.log(`Throng is at ${(await serve(folder, Number(port))).address} until you press Ctrl-C.`);
} catch (error) {
  console.error(`Cannot serve on port ${port}: ${(error as Error).message}. Try ./dev web serve PORT with another.`);
  process.exitCode = 1;
}

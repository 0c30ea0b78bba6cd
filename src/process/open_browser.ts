import { spawn } from "node:child_process";
import { platform } from "node:process";
import { host } from "../host/mod.ts";

/** Having no browser to start is no error, since the caller also prints the address. */
export function openBrowser(url: string): void {
  const [program, ...args] = platform === "win32"
    ? ["rundll32", "url.dll,FileProtocolHandler"]
    : [host.env("BROWSER") || (platform === "darwin" ? "open" : "xdg-open")];
  spawn(program!, [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

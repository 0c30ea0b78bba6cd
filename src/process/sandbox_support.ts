/** Whether this machine can confine a program, and how to get there if not. */
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import process from "node:process";
import { host } from "../host/mod.ts";
import { findBubblewrap } from "./sandbox/bubblewrap.ts";
import { bareSandbox } from "./sandbox/sandbox.ts";
import { tryCommand } from "./try_command.ts";

interface MissingSandbox {
  cause: string;
  /** A whole sentence. */
  remedy: string;
}

export const SANDBOX_NAME = process.platform === "darwin" ? "Seatbelt" : "bubblewrap";

/** It really starts a command in one, since a system may forbid what it has installed. */
export async function missingSandbox(): Promise<MissingSandbox | undefined> {
  const isLinux = process.platform === "linux";
  if (!isLinux && process.platform !== "darwin") {
    const remedy = "Run stepwell on Linux or macOS, which on Windows means WSL 2.";
    return { cause: "stepwell has no sandbox for this system", remedy };
  }
  if (isLinux && !findBubblewrap()) {
    const remedy = "Install it, as with `sudo apt install bubblewrap`.";
    return { cause: "bubblewrap is not installed", remedy };
  }
  const top = host.realPath(mkdtempSync(`${tmpdir()}/stepwell-probe-`));
  const { failure } = await tryCommand(["sh", "-c", ":"], {
    cwd: top,
    sandbox: bareSandbox(top, top),
  })
    .finally(() => host.remove(top));
  if (!failure) return undefined;
  return {
    cause: `${SANDBOX_NAME} does not work here (${failure})`,
    remedy: isLinux
      ? "It needs user namespaces, which Ubuntu 24.04 and containers restrict; " +
        "docs/sandbox.md says how to allow them."
      : "Start stepwell outside any other sandbox.",
  };
}

/** Plans a set-up, together with all that its user should be told. */
import { foldersOf } from "../../store/open/folders.ts";
import { missingFiles } from "../../store/plan/location.ts";
import { planInstall, type PlannedSetup } from "./client_files.ts";
import type { Client } from "../clients/client.ts";
import { currentInstallation, isWrapped, launcherOf } from "./launcher.ts";
import { readerIn } from "../files/layers.ts";
import { presentEntry, serverWords, setsOf, withheldApproval } from "./server_entry.ts";

/** What follows from a set-up. */
export interface Outlook {
  /** What the agent may then do. */
  allows?: string;
  /** What the user must still do, such as trusting the folder. */
  next?: string[];
}

export function planSetup(
  root: string,
  client: Client,
  tools: readonly string[] | undefined,
): PlannedSetup & Outlook {
  const { words: launcher, isPortable } = launcherOf(currentInstallation(root));
  const { changes, warnings } = planInstall(root, client, { launcher, tools });
  const present = presentEntry(root, client);
  const words = serverWords(present, { launcher, tools });
  const sets = setsOf(words);
  warnings.push(...installWarnings(root, isPortable));
  if (isWrapped(words)) {
    const advice = words.includes("mcp") ? "" : "; set --tools there by hand";
    warnings.push(
      `the entry keeps your command, which starts stepwell through ${words[0]}${advice}`,
    );
  }
  if (!tools?.length && !sets.includes("loop")) {
    warnings.push(`the entry keeps its tool sets (${sets}); --tools loop gives the everyday ones`);
  }
  const [withheld] = withheldApproval(client, present);
  if (withheld) {
    warnings.push(
      `the entry keeps your ${withheld}, so ${client.title} may ask before it uses a tool`,
    );
  }
  const inTheWay = client.obstacles?.(readerIn(root), root) ?? [];
  warnings.push(...inTheWay.map(({ message, fix }) => `${message}. ${fix}`));
  const isAllowed = !withheld && inTheWay.every(({ isHookOnly }) => isHookOnly) &&
    (client.approval || client.otherSettings?.approves);
  return {
    changes,
    warnings,
    ...isAllowed && { allows: allowance(client, sets) },
    next: client.next,
  };
}

function allowance({ title }: Client, sets: readonly string[]): string {
  const commands = sets.includes("pipeline")
    ? " With the pipeline set, those can define and run any command."
    : sets.includes("loop")
    ? " Finishing an item runs the checks that the project declares."
    : "";
  return `${title} may use stepwell's tools without asking.${commands}`;
}

function installWarnings(codeRoot: string, isPortable: boolean): string[] {
  const warnings: string[] = [];
  if (!isPortable) {
    warnings.push(
      "the entry starts stepwell by a path of this machine. Before you commit it, install " +
        "stepwell on the PATH and run this again",
    );
  }
  if (missingFiles(codeRoot).some(foldersOf(codeRoot).store.isAmongCode)) {
    warnings.push("this folder has no plan yet; `stepwell init` creates one");
  }
  return warnings;
}

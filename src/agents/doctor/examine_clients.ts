/** Examines each coding agent that the project is set up for. */
import { VERSION } from "../../base/version.ts";
import { plural } from "../../base/words.ts";
import { findRepository } from "../../git/repository.ts";
import { realPath } from "../../host/links.ts";
import type { Caller } from "../../project/caller.ts";
import {
  type Diagnosis,
  examine,
  type Finding,
  fine,
  problem,
  warning,
} from "../../project/health.ts";
import type { Client } from "../clients/client.ts";
import { type ClientName, CLIENTS } from "../clients/mod.ts";
import { readerIn } from "../files/layers.ts";
import { BadAgentFile } from "../files/settings.ts";
import { outdatedParts } from "../setup/client_files.ts";
import { isWrapped } from "../setup/launcher.ts";
import {
  chosenFile,
  type PresentEntry,
  presentEntry,
  withheldApproval,
  wordsOf,
} from "../setup/server_entry.ts";
import { type ServerAnswer, ServerProbe } from "./server_probe.ts";

export async function examineClients({ codeRoot, mayRunCommands }: Caller): Promise<Diagnosis[]> {
  const probe = new ServerProbe(codeRoot);
  const names = Object.keys(CLIENTS) as ClientName[];
  const look = (name: ClientName) => async () => {
    try {
      const entry = presentEntry(codeRoot, CLIENTS[name]);
      if (!entry) return [];
      const server = mayRunCommands
        ? serverFinding(codeRoot, name, { entry, answer: await probe.ask(entry) })
        : fine("it has an entry, which was not started");
      return [server, ...fileFindings(codeRoot, name, entry)];
    } catch (error) {
      if (error instanceof BadAgentFile) return [problem(error.fault, "Correct that line.")];
      throw error;
    }
  };
  const diagnoses = await examine(Object.fromEntries(names.map((name) => [name, look(name)])));
  const none = fine(`none is set up; \`stepwell setup NAME\` takes ${names.join(", ")}`);
  return diagnoses.length > 0 ? diagnoses : [{ topic: "agents", ...none }];
}

function serverFinding(
  root: string,
  name: ClientName,
  { entry, answer }: { entry: PresentEntry; answer: ServerAnswer },
): Finding {
  if ("failure" in answer) {
    const file = chosenFile(root, CLIENTS[name].settings);
    const fix = answer.blamesOptions
      ? `Correct the entry's options in ${file}.`
      : isWrapped(wordsOf(entry))
      ? `Correct the entry's command in ${file}.`
      : setUp(name);
    return problem(`the server does not start: ${answer.failure}`, fix);
  }
  if (answer.version === VERSION) {
    return fine(`the server starts, with ${plural(answer.tools, "tool")}`);
  }
  return warning(
    `the entry starts stepwell ${answer.version}, and this is ${VERSION}`,
    `Upgrade the older one, then: ${setUp(name)}`,
  );
}

function fileFindings(root: string, name: ClientName, entry: PresentEntry): Finding[] {
  const client = CLIENTS[name];
  const findings: Finding[] = [];
  const stale = outdatedParts(root, client).join(", ");
  if (stale) findings.push(warning(`missing or outdated: ${stale}`, setUp(name)));
  for (const key of withheldApproval(client, entry)) {
    const fix = `Set ${key} to ${JSON.stringify(client.approval![key])} in ${client.settings[0]}.`;
    findings.push(
      warning(
        `${client.title} must ask before it uses a tool, which fails without a terminal`,
        fix,
      ),
    );
  }
  const obstacles = client.obstacles?.(readerIn(root), root) ?? [];
  findings.push(...obstacles.map(({ message, fix }) => warning(message, fix)));
  if (isKnownUntrusted(client, root)) {
    findings.push(warning(`${client.title} does not trust this folder yet`, client.next[0]!));
  }
  return findings;
}

/** In doubt it is false, since these files are the clients' own and may change their form. */
function isKnownUntrusted(client: Client, root: string): boolean {
  try {
    const trusted = client.trustedFolders?.(readerIn(root));
    const places = [realPath(root), findRepository(root)?.commonFolder];
    const covers = (folder: string) =>
      places.some((place) => `${place}/`.startsWith(realPath(folder).replace(/\/?$/, "/")));
    return trusted !== undefined && !trusted.some(covers);
  } catch {
    return false;
  }
}

function setUp(name: ClientName): string {
  return `stepwell setup ${name} --apply`;
}

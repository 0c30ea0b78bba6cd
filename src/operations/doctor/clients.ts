/** Examines each coding agent that the project is set up for. */
import { VERSION } from "../../base/version.ts";
import type { Context } from "../operation.ts";
import { planInstall } from "../../agents/setup/client_files.ts";
import { type ClientName, CLIENTS } from "../../agents/setup/clients.ts";
import { isWrapped } from "../../agents/setup/launcher.ts";
import { obstacles } from "../../agents/setup/obstacles.ts";
import {
  chosenFile,
  type PresentEntry,
  presentEntry,
  withheldApproval,
  wordsOf,
} from "../../agents/setup/server_entry.ts";
import { plural } from "../style.ts";
import { type Diagnosis, examine, type Finding, fine, problem, warning } from "./diagnosis.ts";
import { type ServerAnswer, ServerProbe } from "../../agents/setup/server_probe.ts";
import { isKnownUntrusted } from "../../agents/setup/trust.ts";

export async function examineClients(context: Context): Promise<Diagnosis[]> {
  const probe = new ServerProbe(context.codeRoot);
  const names = Object.keys(CLIENTS) as ClientName[];
  const look = (name: ClientName) => async () => {
    const entry = presentEntry(context.codeRoot, CLIENTS[name]);
    if (!entry) return [];
    const server = context.mayRunCommands
      ? serverFinding(context.codeRoot, name, { entry, answer: await probe.ask(entry) })
      : fine("it has an entry, which was not started");
    return [server, ...fileFindings(context.codeRoot, name, entry)];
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

/** What `setup` would still change, if it left the way that stepwell is started as it is. */
function fileFindings(root: string, name: ClientName, entry: PresentEntry): Finding[] {
  const client = CLIENTS[name];
  const findings: Finding[] = [];
  const changes = planInstall(root, name, {});
  const stale = new Set(changes.flatMap(({ description }) => description.split(", ")));
  if (stale.size > 0) {
    findings.push(warning(`missing or outdated: ${[...stale].join(", ")}`, setUp(name)));
  }
  for (const key of withheldApproval(client, entry)) {
    const fix = `Set ${key} to ${JSON.stringify(client.approval![key])} in ${client.settings[0]}.`;
    findings.push(
      warning(
        `${client.title} must ask before it uses a tool, which fails without a terminal`,
        fix,
      ),
    );
  }
  findings.push(...obstacles(root, name).map(({ message, fix }) => warning(message, fix)));
  if (isKnownUntrusted(name, root)) {
    findings.push(warning(`${client.title} does not trust this folder yet`, client.next[0]!));
  }
  return findings;
}

function setUp(name: ClientName): string {
  return `stepwell setup ${name} --apply`;
}

/** Examines each coding agent that the project is set up for. */
import { VERSION } from "../../base/version.ts";
import type { Context } from "../operation.ts";
import { planInstall } from "../setup/client_files.ts";
import { type ClientName, CLIENTS } from "../setup/clients.ts";
import { type PresentEntry, presentEntry, withheldApproval } from "../setup/server_entry.ts";
import { plural } from "../style.ts";
import { type Diagnosis, examine, type Finding, fine, problem, warning } from "./diagnosis.ts";
import { ServerProbe } from "./server_probe.ts";
import { isKnownUntrusted } from "./trust.ts";

export async function examineClients(context: Context): Promise<Diagnosis[]> {
  const probe = new ServerProbe(context.codeRoot);
  const names = Object.keys(CLIENTS) as ClientName[];
  const look = (name: ClientName) => async () => {
    const entry = presentEntry(context.codeRoot, CLIENTS[name]);
    if (!entry) return [];
    const server = context.mayRunCommands
      ? await serverFinding(name, probe, entry)
      : fine("it has an entry, which was not started");
    return [server, ...fileFindings(context.codeRoot, name, entry)];
  };
  const diagnoses = await examine(Object.fromEntries(names.map((name) => [name, look(name)])));
  const none = fine(`none is set up; \`stepwell setup NAME\` takes ${names.join(", ")}`);
  return diagnoses.length > 0 ? diagnoses : [{ topic: "agents", ...none }];
}

async function serverFinding(
  name: ClientName,
  probe: ServerProbe,
  entry: PresentEntry,
): Promise<Finding> {
  const answer = await probe.ask(entry);
  if ("failure" in answer) {
    const fix = answer.blamesOptions
      ? `Correct the entry's options in ${CLIENTS[name].settings[0]}.`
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
  if (entry.enabled === false || entry.disabled === true) {
    findings.push(warning("the entry is turned off", `Turn it on in ${client.settings[0]}.`));
  }
  if (isKnownUntrusted(name, root)) {
    findings.push(warning(`${client.title} does not trust this folder yet`, client.next[0]!));
  }
  return findings;
}

function setUp(name: ClientName): string {
  return `stepwell setup ${name} --apply`;
}

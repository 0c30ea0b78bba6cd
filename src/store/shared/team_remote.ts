/** Which of a clone's remotes is the team's. A fork copies the plan's branch, and is not. */
import { resolve } from "node:path";
import { quote, StepwellError } from "../../base/error.ts";
import { remotesOf } from "../../git/remote.ts";
import { refuseForeignOwner } from "../../git/run.ts";
import { CONFIG_FILE, type SharedPlan } from "../sharing.ts";

export interface Choice {
  name: string;
  address: string;
  /** Set if the clone has no remote that leads to the team's repository. */
  isFork: boolean;
}

/** Only a remote of the clone will do: git would take any other name for a folder to push into. */
export async function chooseRemote(plan: SharedPlan): Promise<Choice> {
  const { top } = plan.repository;
  const { urls, preferred } = await remotesOf(top);
  if (urls.size === 0) await refuseForeignOwner(top);
  const addresses = new Map(Array.from(urls, ([name, url]) => [name, addressOf(url, top)]));
  const names = [...addresses.keys()];
  const team = plan.address;
  const own = team && [plan.remote, ...names].find((name) => isSame(addresses.get(name), team));
  const name = preferred ?? (own || (names.length === 1 ? names[0]! : plan.remote));
  const address = addresses.get(name);
  if (address === undefined) throw unknownRemote(name);
  // Another host may be a mirror or a proxy, whose paths say nothing.
  const isFork = !!team && !own && !preferred && hostOf(address) === hostOf(team);
  return { name, address, isFork };
}

/**
 * A URL without its protocol, login and port, as in `example.com/team/project`. Of a folder only the
 * last two names count, since each machine may mount it elsewhere. A relative one starts at `top`.
 */
export function addressOf(url: string, top: string): string {
  const [, host = "", path = url] = /^\w[\w+]*:\/\/(?:[^/]*@)?([^/:]*)[^/]*(.*)/.exec(url) ??
    /^(?:[^/]*@)?([^/\\:]{2,}):(.*)/.exec(url) ?? [];
  const whole = host ? path : resolve(top, path);
  const names = whole.replace(/(?:\.git)?[/\\]*$/, "").split(/[/\\]/).filter(Boolean);
  return [host, ...host ? names : names.slice(-2)].join("/");
}

/** One host may have several names, as in an SSH config. */
function isSame(one: string | undefined, other: string): boolean {
  const end = (address = "") => address.toLowerCase().split("/").slice(1).slice(-2).join("/");
  return one !== undefined && end(one) === end(other);
}

function hostOf(address: string): string {
  return address.toLowerCase().split("/")[0]!;
}

export function forkError(plan: SharedPlan, { name, address }: Choice): StepwellError {
  const message = `${name} leads to ${address}, which is a fork of ${plan.address}`;
  return new StepwellError("IN_A_FORK", message, {
    hint: "Nothing was written. Add the team's repository with `git remote add upstream URL`. " +
      `If it has moved there instead, correct team.address in ${CONFIG_FILE}.`,
  });
}

export function unknownRemote(name: string): StepwellError {
  return new StepwellError("UNKNOWN_REMOTE", `this clone has no remote ${quote(name)}`, {
    hint: `Add it with \`git remote add ${name} URL\`, or name the one that has the plan with ` +
      "`git config stepwell.remote NAME`.",
  });
}

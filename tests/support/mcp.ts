import { connect as connectTo } from "../../scripts/support/mcp_client.ts";
import { STEPWELL, TEST_ENV } from "./project.ts";

/** The official client on a server that runs from these sources. Use it with `await using`. */
export function connect({ args = ["mcp"], env, ...options } = {}) {
  return connectTo([Deno.execPath(), ...STEPWELL, ...args], {
    env: { ...Deno.env.toObject(), ...TEST_ENV, ...env },
    ...options,
  });
}

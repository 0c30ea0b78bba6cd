import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { jsonIn } from "../base/json.ts";
import { explainError } from "../host/explain_error.ts";

const VALIDATOR_DUMP = /^Invalid (?:params for )?(\S+?)(?: request)?: [^[]*(\[\n[^]*)$/;

/** Outside a tool's own work, a failure is a protocol error. */
export function refuse(error: unknown): never {
  const { message, hint } = explainError(error);
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, `${message}. ${hint}`);
}

/** The SDK reports malformed parameters as its validator's JSON. This makes a sentence of that. */
export function plainMessage(message: string): string {
  const [, method, dump] = VALIDATOR_DUMP.exec(message) ?? [];
  if (!dump) return message;
  // The SDK cuts a long dump short.
  const issues = jsonIn<{ path: unknown[]; message: string }[]>(dump);
  const problems =
    issues?.slice(0, 3).map(({ path, message }) =>
      `${path.join(".")}: ${message.replace(/^Invalid input: /, "").replace("record", "object")}`
    ) ?? ["see the MCP specification"];
  return `invalid parameters for ${method}: ${problems.join("; ")}`;
}

/** Turns what a command printed into a unit's output, without holding a second copy of it. */
import { isUtf8 } from "node:buffer";
import type { Pieces } from "../../process/pieces.ts";
import { MAX_OUTPUT_BYTES } from "../../process/run_process.ts";
import { measure } from "../records/blobs.ts";
import type { Reason } from "../records/records.ts";
import { isSpace, jsonFaultAt } from "../values/json_syntax.ts";

/** Small enough for the garbage collector to take each piece back at once. */
const PIECE_BYTES = 16 * 1024;
/** Up to here the engine's parser costs little, and words a fault better. */
const PARSED_BYTES = 1024 * 1024;
/** Twice the limit of stdout, which leaves room to escape every quote and line break. */
const MAX_ESCAPED_BYTES = 2 * MAX_OUTPUT_BYTES;

/** JSON is kept as it was printed, so that a 64-bit id reaches the next step intact. */
export function jsonOutput(stdout: Uint8Array): Pieces | Reason {
  const problem = (message: string): Reason => ({ code: "INVALID_JSON", message });
  if (!isUtf8(stdout)) return problem("stdout is not UTF-8");
  const advice = "print logs to stderr, or set `output: text`";
  const json = trimmed(stdout);
  if (json.length === 0) return problem(`stdout is empty, not a JSON value; ${advice}`);
  const fault = faultIn(json);
  return fault ? problem(`stdout is not one JSON value (${fault}); ${advice}`) : () => [json];
}

/** `{"stdout": …}`, unless that is too large, as it can be since a NUL takes six bytes in JSON. */
export function textOutput(stdout: Uint8Array): Pieces | undefined {
  function* pieces(): Generator<string> {
    const decoder = new TextDecoder();
    yield '{"stdout":"';
    for (let end = PIECE_BYTES; end - PIECE_BYTES < stdout.length; end += PIECE_BYTES) {
      const piece = stdout.subarray(end - PIECE_BYTES, end);
      yield JSON.stringify(decoder.decode(piece, { stream: end < stdout.length })).slice(1, -1);
    }
    yield '"}';
  }
  const isSmall = 6 * stdout.length < MAX_ESCAPED_BYTES ||
    measure(pieces).bytes <= MAX_ESCAPED_BYTES;
  return isSmall ? pieces : undefined;
}

/** Without a byte-order mark and the space around it. */
function trimmed(bytes: Uint8Array): Uint8Array {
  let start = bytes[0] === 0xEF && bytes[1] === 0xBB && bytes[2] === 0xBF ? 3 : 0;
  let end = bytes.length;
  while (isSpace(bytes[start])) start++;
  while (end > start && isSpace(bytes[end - 1])) end--;
  return bytes.subarray(start, end);
}

function faultIn(json: Uint8Array): string | undefined {
  if (json.length > PARSED_BYTES) {
    const at = jsonFaultAt(json);
    return at === undefined ? undefined : `unexpected ${json[at] ? "text" : "end"} at byte ${at}`;
  }
  try {
    JSON.parse(new TextDecoder("utf-8", { ignoreBOM: true }).decode(json));
    return undefined;
  } catch (error) {
    return (error as Error).message.replace(/\s+/g, " ");
  }
}

/** What a request must be before anything looks at it. */
import { Buffer } from "node:buffer";
import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { StepwellError, usageError } from "../../base/error.ts";
import { LIMITS } from "../../base/limits.ts";
import { decodeText } from "../../host/text_file.ts";

export const SECURITY_HEADERS = {
  "Content-Security-Policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; "),
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

/**
 * Refuses other sites' pages, also those whose name was made to resolve to this machine. Any port
 * passes, so that the workspace works through a tunnel.
 */
export function requireOwnOrigin({ headers: { host = "", origin } }: IncomingMessage): void {
  const hint = "Open the address that `stepwell web` printed.";
  if (!/^(?:127\.0\.0\.1|localhost)(?::\d+)?$/.test(host)) {
    throw new StepwellError("FORBIDDEN", "the request names another host", { hint });
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new StepwellError("FORBIDDEN", "the request comes from another site", { hint });
  }
}

/** The token is no cookie, since browsers send those to every port of a host. */
export function requireToken({ headers }: IncomingMessage, token: string): void {
  const [given, expected] = [headers.authorization ?? "", `Bearer ${token}`]
    .map((text) => Buffer.from(text)) as [Buffer, Buffer];
  if (given.length === expected.length && timingSafeEqual(given, expected)) return;
  throw new StepwellError("UNAUTHORIZED", "the token is missing or from an earlier start", {
    hint: "Open the address that `stepwell web` printed.",
  });
}

/** The request's body, which must be a JSON object within the size limit. */
export async function readInput(request: IncomingMessage): Promise<Record<string, unknown>> {
  refuseOversized(Number(request.headers["content-length"] ?? 0));
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    refuseOversized(size += chunk.length);
    chunks.push(chunk);
  }
  const text = decodeText(Buffer.concat(chunks), "the request");
  try {
    const input = JSON.parse(text || "{}");
    if (input?.constructor === Object) return input;
  } catch { /* It gets the same answer as JSON of the wrong shape. */ }
  throw usageError("the request's body is no JSON object", "Send the parameters as one object.");
}

function refuseOversized(bytes: number): void {
  if (bytes <= LIMITS.requestBytes) return;
  throw new StepwellError("REQUEST_TOO_LARGE", "the request is past the limit of 32 MiB", {
    hint: "Import a file of this size with `stepwell import`.",
  });
}

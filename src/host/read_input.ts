/** Input that a caller gives as a file, or with `-` on stdin. */
import { StepwellError, usageError } from "../base/error.ts";
import { LIMITS } from "../base/limits.ts";
import { absolutePath, host, nativePath } from "./mod.ts";
import { decodeText, readText } from "./text_file.ts";

/** `name` is what messages call the source. */
export async function readInput(
  file: string,
  cwd: string,
): Promise<{ name: string; text: string }> {
  if (file === "-") return { name: "stdin", text: await readStdin() };
  const path = absolutePath(file, cwd);
  const name = nativePath(path);
  refuseLarge(name, host.stat(path)?.size ?? 0);
  const text = readText(path);
  if (text === undefined) throw usageError(`no such file: ${name}`, "Check the path.");
  return { name, text };
}

async function readStdin(): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of host.stdin()) {
    refuseLarge("stdin", size += chunk.length);
    chunks.push(new Uint8Array(chunk));
  }
  return decodeText(new Uint8Array(await new Blob(chunks).arrayBuffer()), "stdin");
}

function refuseLarge(name: string, bytes: number): void {
  if (bytes <= LIMITS.requestBytes) return;
  throw new StepwellError("REQUEST_TOO_LARGE", `${name} is past the limit of 32 MiB`, {
    hint: "Split it into several.",
  });
}

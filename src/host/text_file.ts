import { StepwellError } from "../base/error.ts";
import { LIMITS } from "../base/limits.ts";
import { host, nativePath, unlessMissing } from "./mod.ts";

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** A file's text, byte-order mark included, or `undefined` if there is no such file. */
export function readText(path: string): string | undefined {
  const info = host.stat(path);
  if (!info) return undefined;
  const name = nativePath(path);
  if (info.kind === "folder") {
    throw new StepwellError("NOT_A_FILE", `cannot read ${name}: it is a folder, not a file`, {
      hint: "Name a file, or move the folder out of the way.",
    });
  }
  refuseOversized(name, info.size);
  const bytes = unlessMissing(() => host.readFile(path), undefined);
  return bytes && decodeText(bytes, name);
}

/** Whether the file still holds a text that it had. This is several times quicker than reading it. */
export function holdsText(path: string, text: string | undefined): boolean {
  const bytes = unlessMissing(() => host.readFile(path), undefined);
  return (bytes && new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes)) === text;
}

/** Decodes UTF-8. Anything else is refused under `name`. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw new StepwellError("NOT_UTF8", `cannot read ${name}: it is not UTF-8`, {
      hint: "Save it as UTF-8 in your editor, or convert it with iconv. It was not changed.",
    });
  }
}

export function refuseOversized(name: string, bytes: number): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw new StepwellError("FILE_TOO_LARGE", `${name} is past the limit of 64 MiB for one file`, {
    hint: "Split it: old blocks can move to a file such as docs/archive/BACKLOG_ARCHIVE.old.md.",
  });
}

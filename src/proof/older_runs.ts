/** Runs of release 1.0.0 named a tree without its modes, and proved under laxer rules. */
import { MODES } from "../git/file_modes.ts";
import { sha256 } from "../host/mod.ts";
import { join } from "../host/path.ts";
import type { Step } from "../pipeline/definition/definition.ts";
import { Blobs } from "../pipeline/records/blobs.ts";
import type { RunRecord } from "../pipeline/records/records.ts";
import { type StoredRun, withUnits } from "../pipeline/records/runs.ts";
import { ownCase, Trust } from "../pipeline/run/trust.ts";
import { fileId } from "../pipeline/tree/file_ids.ts";
import { entriesOf, type Manifest, manifestText } from "../pipeline/tree/manifests.ts";
import { LIST_FILES } from "../pipeline/tree/plan_files.ts";

/** The records, with each older one that was made on the present files judged anew. */
export async function withOlderRuns(
  root: string,
  runs: readonly StoredRun[],
  { steps, manifest }: { steps: readonly Step[]; manifest: Manifest },
): Promise<RunRecord[]> {
  const fingerprint = await olderFingerprint(root, manifest);
  return runs.map((run) => {
    if (run.record.tree !== fingerprint) return run.record;
    const input = new Blobs(root).find(run.record.input) ?? "";
    const own = ownCase(root, { input, case: run.record.case });
    const record: RunRecord = { ...run.record, tree: manifest.fingerprint, ownInput: own && true };
    new Trust(root, steps, { tree: manifest.fingerprint }).judge(record, withUnits(run).units, own);
    return record;
  });
}

async function olderFingerprint(root: string, { text, prefix }: Manifest): Promise<string> {
  const ids = new Map<string, string>();
  for (const [path, id = ""] of entriesOf(text)) {
    if (!id.startsWith(MODES.submodule)) ids.set(path, id.replace(/^\d+ /, ""));
  }
  for (const path of LIST_FILES) {
    const id = await fileId(join(root, path));
    if (id) ids.set(prefix + path, id);
  }
  const paths = [...ids.keys()].sort();
  return await sha256(manifestText(paths, paths.map((path) => ids.get(path)!)));
}

import { dirname, join } from "pathe";
import { host } from "../host/mod.ts";
import type { Fact, SourceFile, SourceProject, Tool } from "./model/source.ts";

/** What each tool may keep beside its tasks, from the file that says most about their purpose. */
const SPEC_FILES: Partial<Record<Tool, string[]>> = {
  "spec-kit": ["spec.md", "plan.md"],
  "kiro": ["requirements.md", "bugfix.md", "design.md"],
  "openspec": ["proposal.md", "design.md"],
  "ralph": [],
};

/** Gives each item a link to the spec beside its list, and one to the list. */
export function withSpecLinks(
  project: SourceProject,
  { path, shown }: Required<SourceFile>,
): SourceProject {
  const names = SPEC_FILES[project.tool];
  if (!names) return project;
  const spec = names.find((name) => host.stat(join(dirname(path), name)));
  const links = [...spec ? [join(dirname(shown), spec)] : [], shown].map(linkTo);
  const fact: Fact = ["Spec", links.join(", ")];
  const items = project.items.map((item) => ({ ...item, facts: [fact, ...item.facts] }));
  return { ...project, items };
}

function linkTo(path: string): string {
  const text = path.split("/").at(-1)!.replace(/[\\[\]<*`]/g, "\\$&");
  const target = path.replace(
    /[^\p{L}\p{N}/._~-]/gu,
    (sign) =>
      /[()*'!]/.test(sign) ? `%${sign.charCodeAt(0).toString(16)}` : encodeURIComponent(sign),
  );
  return `[${text}](${target})`;
}

import { Project } from "../../support/project.ts";

/** The demo with a pipeline whose one step judges `score.txt`, and H3's proof tied to it. */
export async function withPipeline() {
  const project = Project.copy();
  project.write("score.txt", "4");
  project.write(
    "rate.js",
    `console.error("rating the shed");
    const stars = Number(Deno.readTextFileSync("score.txt"));
    console.log(JSON.stringify({ stars, confidence: Math.random() }));`,
  );
  project.write(
    ".stepwell/pipeline.yaml",
    JSON.stringify({
      version: 1,
      steps: [{
        name: "rate",
        run: `"${Deno.execPath()}" run -A rate.js`,
        assert: [{ name: "at most five stars", expr: "stars <= 5" }],
      }],
    }),
  );
  await project.apply("update", { id: "H3", check: "rate" });
  return project;
}

/** That project after a passing run, a variance report and a failing run, and with a flow. */
export async function withEverything() {
  const project = await withPipeline();
  await project.call("pipeline run");
  await project.call("pipeline variance", { runs: 3 });
  project.write("score.txt", "9");
  await project.call("pipeline run");
  await project.call("flow init", { phase: "Phase 3" });
  await project.call("flow submit-plan");
  return project;
}

/** The demo in git, with a note on its blocked item and a claim that has long been silent. */
export async function withHistory(project = Project.copy()) {
  const longAgo = new Date(Date.now() - 3 * 24 * 3600_000);
  await project.apply("claim", { id: "L3", assignee: "agent-4" }, { now: () => longAgo });
  await project.commit();
  await project.git("commit", "--amend", "--no-edit", `--date=${longAgo.toISOString()}`);
  await project.apply("note", { id: "H6", text: "<b>The board</b> meets in May", assignee: "Ada" });
  return project;
}

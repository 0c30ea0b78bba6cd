import { optionalCount } from "../../operations/params.ts";
import { figuresOf } from "../../plan/query/figures.ts";
import { readProject } from "../../project/read.ts";
import { definePrompt } from "./prompt.ts";

export const openWebUi = definePrompt({
  description: "Open the board and the graph in the browser.",
  params: { port: optionalCount("Port to listen on") },

  async write({ port }, { context, hasTool }) {
    const { byStatus, ready, overdue } = figuresOf(await readProject(context));
    const columns = Object.entries(byStatus).map(([status, count]) => `${count} ${status}`);
    return [
      hasTool("open_web_interface")
        ? `Open the workspace with \`open_web_interface\`${port ? ` and port: ${port}` : ""}. ` +
          "It runs until `close_web_interface` is called or this server ends."
        : `Open the workspace: run \`stepwell web${port ? ` --port ${port}` : ""}\` in the ` +
          "project's folder, in the background, since it serves until it is stopped.",
      "Give the user the whole address that it reports, token included, and say in one sentence " +
      "what the board holds.",
      `Items: ${columns.join(", ")}. Ready: ${ready}. Overdue: ${overdue.count}.`,
    ];
  },
});

import { Team } from "../team/support.ts";
import { CHECK, PIPELINE, Shop } from "./support.ts";

/** Two clones of a project with a shared plan, whose agents have one desk. */
export async function twoShops(items) {
  const files = { "check.sh": CHECK, "src/shared": "", ".stepwell/pipeline.yaml": PIPELINE };
  const { team, first } = await Team.start({ items: 0, files });
  const shops = [new Shop(), new Shop()];
  shops[0].project = first;
  for (const [id, item] of Object.entries(items)) await shops[0].add(id, item);
  Object.assign(shops[1], { project: await team.clone(), desk: shops[0].desk });
  return { team, shops };
}

import assert from "node:assert/strict";
import { GOOD, Shop, stages, test, until } from "../runner/support.ts";
import { start } from "./support.ts";

test("a run outlives the server", async () => {
  const shop = await Shop.with({ H1: `until [ -e "$DESK/go" ]; do sleep 0.1; done; ${GOOD}` });
  const { project } = shop;
  const settle = (settings) => project.write(".stepwell/work.yaml", JSON.stringify(settings));
  {
    await using server = await start(project);
    const startRun = async () => {
      const headers = { authorization: `Bearer ${server.token}` };
      const body = JSON.stringify({ dryRun: false });
      return (await fetch(`${server.origin}/api/run/work`, { method: "POST", headers, body }))
        .json();
    };
    settle({ command: shop.command, expect: "passed" });
    assert.deepEqual((await startRun()).result.items.map(({ id }) => id), ["H1"]);
  }
  shop.desk.write("go", "");
  await until(async () => (await project.call("work status")).runners.length === 0);
  assert.deepEqual(stages(await project.call("work status")), { H1: "landed" });
});

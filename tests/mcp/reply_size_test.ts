import assert from "node:assert/strict";
import { fitReply } from "../../src/mcp/reply_size.ts";
import { B, backlog } from "../support/plans.ts";
import { Project } from "../support/project.ts";

/** A phrase, and the most tokens a character that a published tokenizer took for its script. */
const SCRIPTS = [
  ["核对种子的库存记录", 1.6],
  ["씨앗재고확인", 1.3],
  ["Απογραφή", 1.25],
  ["የዘርቆጠራ", 2.9],
  ["🌱🚀", 3],
];

Deno.test("a reply is cut at what it costs in tokens, in any script", () => {
  for (const [phrase, tokens] of SCRIPTS) {
    const cost = (text) => [...text].filter((char) => char > "\x7f").length * tokens;
    const items = Array.from({ length: 900 }, (_, id) => ({ id, title: phrase.repeat(20) }));
    const page = fitReply({ items }, { key: "items", offset: 0 });
    const text = fitReply({ text: phrase.repeat(15_000) });
    for (const reply of [page, text]) {
      assert.ok(cost(reply) <= 25_000 && cost(reply) > 15_000, `${phrase}: ${cost(reply)}`);
    }
    assert.equal(JSON.parse(page).nextOffset, JSON.parse(page).items.length);
    assert.ok(JSON.parse(text).text.isWellFormed());
  }
});

Deno.test("a preview and an export count tokens too", async () => {
  const withText = (text) =>
    Project.fresh({ [B]: backlog("### [ ] H1 — A — 🟠", "", "### [ ] H2 — B — 🟠", text) });
  const limited = { replyLimit: 25_000 };
  const preview = (text) => withText(text).call("archive", { id: "H1" }, limited);
  assert.equal((await preview("seed\n".repeat(2000))).detail, undefined);
  assert.equal((await preview("种子库存\n".repeat(2000))).detail, "patch");
  await assert.rejects(withText("种子库存\n".repeat(5000)).call("export", {}, limited), {
    code: "REPLY_TOO_LARGE",
  });
});

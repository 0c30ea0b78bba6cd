import { TriangleAlert } from "lucide-preact";
import { capitalized } from "../../../base/words.ts";
import type { Damage } from "../../protocol.ts";
import { damage, ownerName } from "../state/data.ts";
import { hrefOf, page } from "../state/route.ts";
import { Link, Sentence } from "../ui/controls.tsx";
import { counted } from "../ui/format.ts";

/** Stands above every page while the plan's files are damaged. */
export function DamageNotice() {
  const [first, ...others] = damage.value.data ?? [];
  if (!first) return null;
  return (
    <section class="notice warn damage" aria-label="Problems in the plan">
      <TriangleAlert />
      <div class="grow">
        <DamageLine {...first} />
        {others.length > 0 && (
          <details>
            <summary>{counted(others.length, "more problem")}</summary>
            <div class="stack tight" tabIndex={0}>
              {others.map((other, at) => <DamageLine key={at} {...other} />)}
            </div>
          </details>
        )}
      </div>
      {page.value !== "plan" && first.file && (
        <Link class="button" href={hrefOf({ page: "plan", project: first.project })}>Details</Link>
      )}
    </section>
  );
}

function DamageLine({ project, file, line, message, hint }: Damage) {
  const place = [ownerName(project), file, line && `line ${line}`].filter(Boolean).join(", ");
  return (
    <p>
      {place && <strong>{`${place}: `}</strong>}
      {capitalized(message)}.{" "}
      <span class="muted">
        <Sentence text={hint} />
      </span>
    </p>
  );
}

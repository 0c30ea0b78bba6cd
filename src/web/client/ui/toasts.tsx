/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { CircleAlert, CircleCheck, TriangleAlert, X } from "lucide-preact";
import { capitalized } from "../../../base/words.ts";
import { attempt, dismiss, toasts } from "../state/notices.ts";
import { IconButton, Sentence } from "./controls.tsx";

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {toasts.value.map((toast) => {
        const { message, hint, warnings = [], actions = [] } = toast;
        const outcome = warnings.length > 0
          ? <TriangleAlert class="warn" />
          : <CircleCheck class="good" />;
        return (
          <div key={toast} class="toast">
            {hint === undefined ? outcome : <CircleAlert class="bad" />}
            <div class="grow">
              <p>
                <Sentence text={capitalized(message)} />
              </p>
              {(hint ? [hint] : warnings).map((text) => (
                <p key={text} class="muted">
                  <Sentence text={capitalized(text)} />
                </p>
              ))}
            </div>
            {actions.map(({ label, run }) => (
              <button
                key={label}
                type="button"
                class="button"
                onClick={() => {
                  dismiss(toast);
                  attempt(run);
                }}
              >
                {label}
              </button>
            ))}
            <IconButton icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
          </div>
        );
      })}
    </div>
  );
}

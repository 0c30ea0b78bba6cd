import { CircleAlert, CircleCheck, TriangleAlert, X } from "lucide-preact";
import { capitalized } from "../../../base/words.ts";
import { attempt, dismiss, toasts } from "../state/notices.ts";
import { Button, IconButton, Paragraph } from "./controls.tsx";

export function Toasts() {
  return (
    <div class="toasts stack" role="status">
      {toasts.value.map((toast) => {
        const { message, hint, warnings = [], actions = [] } = toast;
        const outcome = warnings.length > 0
          ? <TriangleAlert class="warn" />
          : <CircleCheck class="good" />;
        return (
          <div key={toast} class="toast row">
            {hint === undefined ? outcome : <CircleAlert class="bad" />}
            <div class="grow">
              <Paragraph text={capitalized(message)} />
              {(hint ? [hint] : warnings).map((text) => (
                <Paragraph key={text} class="muted" text={capitalized(text)} />
              ))}
            </div>
            {actions.map(({ label, run }) => (
              <Button
                key={label}
                onClick={() => {
                  dismiss(toast);
                  attempt(run);
                }}
              >
                {label}
              </Button>
            ))}
            <IconButton icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
          </div>
        );
      })}
    </div>
  );
}

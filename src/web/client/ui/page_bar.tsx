import { ChevronRight, PanelLeft, Plus, Rows2, Rows3 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { pageName } from "../../protocol.ts";
import { projectName } from "../state/data.ts";
import { page } from "../state/route.ts";
import { density, toggleDensity, toggleSidebar } from "../state/settings.ts";
import { BarButton, IconButton } from "./controls.tsx";

/** The top of a page: where one is, and that page's controls. */
export function PageBar({ note, children }: { note?: string; children?: ComponentChildren }) {
  return (
    <div class="bar">
      <IconButton icon={PanelLeft} label="Toggle the sidebar" onClick={toggleSidebar} />
      <span class="muted clip wide-only">{projectName}</span>
      {projectName.value && <ChevronRight class="muted wide-only" />}
      <h1>{pageName(page.value)}</h1>
      <span class="grow muted clip">{note}</span>
      {children}
    </div>
  );
}

/** The end of the bar on a page that shows cards. */
export function CardControls({ addLabel, onAdd }: { addLabel: string; onAdd(): void }) {
  const isCompact = density.value === "compact";
  return (
    <>
      <IconButton
        icon={isCompact ? Rows2 : Rows3}
        label={isCompact ? "Show detailed cards" : "Show compact cards"}
        onClick={toggleDensity}
      />
      <BarButton look="primary" icon={Plus} label={addLabel} onClick={onAdd} />
    </>
  );
}

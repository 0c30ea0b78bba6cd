/** What the palette offers and the keyboard reaches. */
import {
  Activity,
  Bot,
  Download,
  Folder,
  History,
  Inbox,
  Keyboard,
  Layers,
  ListChecks,
  type LucideIcon,
  Moon,
  PanelLeft,
  Plus,
  Repeat2,
  Rows3,
  Search,
  SquareKanban,
  Sun,
  Tags,
  Undo2,
  Upload,
  Waypoints,
} from "lucide-preact";
import { capitalized } from "../../../base/words.ts";
import { ALL_PROJECTS, type Page, pageName, PAGES } from "../../protocol.ts";
import { manageTags } from "../board/tag_manager.tsx";
import { createItem } from "../item/new_item.tsx";
import { isAllProjects, projects } from "../state/data.ts";
import { attempt } from "../state/notices.ts";
import { type Command, pageCommands } from "../state/page_commands.ts";
import { go, page, placeOf, projectId, route, visit } from "../state/route.ts";
import { theme, toggleDensity, toggleSidebar } from "../state/settings.ts";
import { undoLast } from "../state/undo.ts";
import { exportPlan, importFile } from "../transfer/dialogs.tsx";
import { Dialog, dialog, showDialog } from "../ui/dialog.tsx";
import { Palette } from "./palette.tsx";

export const MODIFIER = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";
const SEQUENCE_MS = 1500;

export const PAGE_ICONS: Record<Page, LucideIcon> = {
  needs: Inbox,
  board: SquareKanban,
  graph: Waypoints,
  plan: ListChecks,
  work: Bot,
  activity: History,
  flow: Repeat2,
  runs: Activity,
};

/** Only the board can show all projects at once. */
export function hrefOfPage(page: Page): string {
  const isOutOfReach = projectId.value === ALL_PROJECTS && page !== "board";
  return placeOf(page, isOutOfReach ? projects.value[0]?.id : projectId.value);
}

export function showPalette(): void {
  showDialog(<Palette commands={commands()} />);
}

export function showShortcuts(): void {
  const rows = [
    ["Jump to an item or a command", `${MODIFIER} K`],
    ...commands().flatMap(({ label, keys }) => keys ? [[label, keys]] : []),
    ["Go from card to card", "← ↑ ↓ →"],
    ["Open the card", "Enter"],
    ["Pick the card up, or drop it", "Space"],
    ["Move the node of a view", "Shift ← ↑ ↓ →"],
    ["Remove the card or the link", "Delete"],
    ["Save the description or the note", `${MODIFIER} Enter`],
    ["Close or cancel", "Esc"],
  ];
  showDialog(
    <Dialog title="Keyboard shortcuts" kind="wide">
      <dl class="dialog-body shortcuts">
        {rows.map(([label, keys]) => (
          <div key={label} class="row">
            <dt class="grow">{label}</dt>
            <dd>{keys!.split(" ").map((key) => <kbd key={key}>{key}</kbd>)}</dd>
          </div>
        ))}
      </dl>
    </Dialog>,
  );
}

export function listenForShortcuts(): void {
  let previous = { key: "", at: 0 };
  addEventListener("keydown", (event) => {
    if (dialog.value || event.altKey || event.defaultPrevented || !event.key) return;
    const field = (event.target as HTMLElement).closest<HTMLElement>("input, textarea, select");
    if (event.key === "Escape") {
      // Leaving a field saves it, so that waits until the field has dropped its draft.
      if (field) setTimeout(() => field.closest<HTMLElement>(".panel, .page")?.focus());
      else if (route.value.item) go({ item: undefined });
      return;
    }
    const isModified = event.ctrlKey || event.metaKey;
    // With Shift it is another shortcut: whoever asks for redo must not get a second undo.
    if (isModified && event.shiftKey) return;
    const key = (isModified ? `${MODIFIER} ` : "") + event.key.toUpperCase();
    const sequence = event.timeStamp - previous.at < SEQUENCE_MS ? `${previous.key} ${key}` : "";
    previous = { key: field ? "" : key, at: event.timeStamp };
    const bound = (wanted: string) => commands().find(({ keys }) => keys === wanted)?.run;
    const run = key === `${MODIFIER} K`
      ? showPalette
      : key === `${MODIFIER} F` && isSearchable()
      ? focusSearch
      : field
      ? undefined
      : bound(sequence) ?? bound(key);
    if (!run) return;
    event.preventDefault();
    attempt(run);
  });
}

function commands(): Command[] {
  const inOneProject: Command[] = [
    { label: "Manage tags", icon: Tags, run: manageTags },
    { label: "Import a file", icon: Upload, run: () => importFile() },
    { label: "Download a backup", icon: Download, run: () => exportPlan("json") },
    { label: "Download a spreadsheet", icon: Download, run: () => exportPlan("csv") },
  ];
  return [
    ...pageCommands(),
    { label: "New item", icon: Plus, keys: "C", run: () => createItem() },
    { label: "Search", icon: Search, keys: "/", run: focusSearch },
    { label: "Undo", icon: Undo2, keys: `${MODIFIER} Z`, run: undoLast },
    ...PAGES.map((name) => ({
      label: `Go to ${pageName(name)}`,
      icon: PAGE_ICONS[name],
      keys: `G ${capitalized(name)[0]}`,
      run: () => visit(hrefOfPage(name)),
    })),
    { label: "Compact or detailed cards", icon: Rows3, keys: "D", run: toggleDensity },
    { label: "Toggle the sidebar", icon: PanelLeft, keys: "[", run: toggleSidebar },
    { label: "Light theme", icon: Sun, run: () => theme.value = "light" },
    { label: "Dark theme", icon: Moon, run: () => theme.value = "dark" },
    ...isAllProjects.value ? [] : inOneProject,
    { label: "All Projects", icon: Layers, run: () => visit(placeOf("board", ALL_PROJECTS)) },
    ...projects.value.map(({ id, name }) => ({
      label: `Project ${name}`,
      icon: Folder,
      run: () => visit(placeOf(page.value, id)),
    })),
    { label: "Keyboard shortcuts", icon: Keyboard, keys: "?", run: showShortcuts },
  ];
}

function isSearchable(): boolean {
  return page.value === "board" || page.value === "graph";
}

function focusSearch(): void {
  if (!isSearchable()) visit(hrefOfPage("board"));
  const focus = () => document.querySelector<HTMLElement>(".search input")?.focus();
  focus();
  requestAnimationFrame(focus);
}

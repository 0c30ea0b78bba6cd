import {
  Archive,
  Download,
  Ellipsis,
  Folder,
  FolderCheck,
  FolderX,
  Keyboard,
  Layers,
  Monitor,
  Moon,
  Plus,
  Search,
  Sun,
  Upload,
} from "lucide-preact";
import { capitalized } from "../../../base/words.ts";
import { ALL_PROJECTS, pageName, PAGES } from "../../protocol.ts";
import { isAllProjects, project, projects, workspace } from "../state/data.ts";
import { connection } from "../state/live.ts";
import { needCount } from "../state/needs.ts";
import { page, placeOf } from "../state/route.ts";
import { theme } from "../state/settings.ts";
import { exportPlan, importFile } from "../transfer/dialogs.tsx";
import { IconButton, Link } from "../ui/controls.tsx";
import { formatCount } from "../ui/format.ts";
import { MenuButton, showMenu } from "../ui/menu.tsx";
import { hrefOfPage, MODIFIER, PAGE_ICONS, showPalette, showShortcuts } from "./commands.tsx";
import { addProject, showProjectMenu } from "./projects.tsx";
import { SharingRow } from "./sharing.tsx";

const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };
const PROJECT_ICONS = { active: Folder, completed: FolderCheck, archived: Archive };

export function Sidebar() {
  const chooseTheme = (anchor: HTMLElement) =>
    showMenu(
      anchor,
      Object.entries(THEME_ICONS).map(([name, Icon]) => ({
        label: capitalized(name),
        icon: <Icon />,
        isChosen: name === theme.value,
        run: () => theme.value = name as typeof theme.value,
      })),
    );
  const exportEntries = () => [
    "The plan, without flows and runs",
    { label: "Backup (JSON)", run: () => exportPlan("json") },
    { label: "Spreadsheet (CSV)", run: () => exportPlan("csv") },
  ];
  const isLive = connection.value === "live" || connection.value === "connecting";
  return (
    <nav class="sidebar" aria-label="Workspace">
      <div class="brand row">
        <img src="/assets/icon.svg" alt="" width="20" height="20" />
        <strong class="grow">stepwell</strong>
        <span class={`presence ${isLive ? "good" : "warn"}`}>{isLive ? "Live" : "Offline"}</span>
      </div>
      <button type="button" class="nav-row" onClick={showPalette}>
        <Search />
        <span class="grow">Jump to…</span>
        <kbd>{MODIFIER} K</kbd>
      </button>
      {PAGES.map((name) => {
        const Icon = PAGE_ICONS[name];
        return (
          <Link key={name} class="nav-row" href={hrefOfPage(name)} isCurrent={name === page.value}>
            <Icon />
            <span class="grow">{pageName(name)}</span>
            {name === "needs" && needCount.value > 0 && (
              <span class="badge">{formatCount(needCount.value)}</span>
            )}
          </Link>
        );
      })}
      <ProjectList />
      <SharingRow />
      {!isAllProjects.value && (
        <>
          <button type="button" class="nav-row" onClick={() => importFile()}>
            <Upload />Import
          </button>
          <MenuButton
            class="nav-row"
            entries={exportEntries}
          >
            <Download />Export
          </MenuButton>
        </>
      )}
      <div class="sidebar-foot">
        <span class="grow muted">
          {workspace.value.data && `Version ${workspace.value.data.version}`}
        </span>
        <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={showShortcuts} />
        <IconButton icon={THEME_ICONS[theme.value]} label="Theme" onClick={chooseTheme} />
      </div>
    </nav>
  );
}

function ProjectList() {
  const problem = workspace.value.data?.problem;
  const total = projects.value.filter(({ status }) => status !== "archived")
    .reduce((sum, { open = 0 }) => sum + open, 0);
  return (
    <div class="projects">
      <div class="section-head">
        <h2 class="grow">Projects</h2>
        <IconButton icon={Plus} label="Add a project" onClick={addProject} />
      </div>
      <Link class="nav-row" href={placeOf("board", ALL_PROJECTS)} isCurrent={isAllProjects.value}>
        <Layers />
        <span class="grow">All Projects</span>
        <span class="count">{formatCount(total)}</span>
      </Link>
      {problem && <p class="bad project-problem" role="alert">{capitalized(problem)}</p>}
      {projects.value.map((each) => {
        const Icon = each.isGone ? FolderX : PROJECT_ICONS[each.status];
        return (
          <div key={each.id} class="project" title={each.description ?? each.root}>
            <Link
              class="nav-row"
              href={placeOf(page.value, each.id)}
              isCurrent={each === project.value}
            >
              <Icon />
              <span class="grow clip">{each.name}</span>
              <span class="count">{each.open !== undefined && formatCount(each.open)}</span>
            </Link>
            <IconButton
              icon={Ellipsis}
              label={`Actions for ${each.name}`}
              onClick={(anchor) => showProjectMenu(anchor, each)}
            />
          </div>
        );
      })}
    </div>
  );
}

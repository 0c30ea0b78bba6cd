import { effect } from "@preact/signals";
import { FilePlus2, FolderX, KeyRound, WifiOff } from "lucide-preact";
import type { ComponentType } from "preact";
import type { StepwellError } from "../../../base/error.ts";
import { capitalized } from "../../../base/words.ts";
import { type Page, pageName } from "../../protocol.ts";
import { BoardPage } from "../board/page.tsx";
import { ItemPanel } from "../item/panel.tsx";
import { call } from "../state/api.ts";
import { board, damage, keyOf, projectName, shownItem, workspace } from "../state/data.ts";
import { connection, refresh } from "../state/live.ts";
import { needCount } from "../state/needs.ts";
import { isArriving, page, projectId, route } from "../state/route.ts";
import { isDrawerOpen, sidebar } from "../state/settings.ts";
import { fileDropHandlers } from "../transfer/dialogs.tsx";
import { Button, Empty, lazy, Problem, Remark } from "../ui/controls.tsx";
import { closeDialog, dialog } from "../ui/dialog.tsx";
import { Menu } from "../ui/menu.tsx";
import { PageBar } from "../ui/page_bar.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { DamageNotice } from "./damage.tsx";
import { SharingNotice } from "./sharing.tsx";
import { Sidebar } from "./sidebar.tsx";

const VIEWS: Record<Page, ComponentType> = {
  needs: lazy(async () => (await import("../needs/page.tsx")).NeedsPage),
  board: BoardPage,
  graph: lazy(async () => (await import("../graph/page.tsx")).GraphPage),
  plan: lazy(async () => (await import("../plan/page.tsx")).PlanPage),
  work: lazy(async () => (await import("../work/page.tsx")).WorkPage),
  activity: lazy(async () => (await import("../activity/page.tsx")).ActivityPage),
  flow: lazy(async () => (await import("../flow/page.tsx")).FlowPage),
  runs: lazy(async () => (await import("../runs/page.tsx")).RunsPage),
};

effect(() => {
  const place = [projectName.value, pageName(page.value), "stepwell"].filter(Boolean).join(" · ");
  document.title = needCount.value > 0 ? `(${needCount.value}) ${place}` : place;
});
route.subscribe(() => isDrawerOpen.value = false);
// The browser's Back button must not turn an open dialog toward another project, so leaving one
// closes it.
effect(() => projectId.value ? closeDialog : undefined);

export function App() {
  if (connection.value === "unauthorized" && !workspace.value.data) {
    return (
      <main class="app">
        <Empty
          icon={KeyRound}
          title="This page needs its token"
          text="Open the full address that `stepwell web` printed. Each start makes a new one."
        />
      </main>
    );
  }
  const item = shownItem.value;
  return (
    <div
      class="app"
      data-sidebar={sidebar.value}
      data-drawer={isDrawerOpen.value}
      {...fileDropHandlers}
    >
      <Sidebar />
      <div class="scrim" onClick={() => isDrawerOpen.value = false} />
      <main>
        <div class="page" tabIndex={-1}>
          <ConnectionNotice />
          <SharingNotice />
          <DamageNotice />
          {projectId.value && !isArriving.value && <CurrentPage />}
        </div>
        {item && <ItemPanel key={keyOf(item)} {...item} />}
      </main>
      {dialog.value ?? <Toasts />}
      <Menu />
    </div>
  );
}

function CurrentPage() {
  const View = VIEWS[page.value];
  const { error } = board.value;
  const needsPlan = page.value !== "flow" && page.value !== "runs";
  const standIn = error && standInFor(error, needsPlan);
  if (standIn) {
    return (
      <>
        <PageBar />
        {standIn}
      </>
    );
  }
  const isTold = damage.value.data?.some(({ code }) => code === error?.code);
  const isShown = page.value === "board" && error?.code !== "UNAUTHORIZED" && !isTold;
  return (
    <>
      {isShown && <Problem error={error} />}
      <View key={projectId.value} />
    </>
  );
}

/** What takes the place of a page whose project or plan is not there. */
function standInFor({ code, message, hint }: StepwellError, needsPlan: boolean) {
  if (code === "NOT_FOUND") {
    return (
      <Empty
        icon={FolderX}
        title="This project is not on the list"
        text="This server was started for another project. Pick one in the sidebar, or run `stepwell projects add` in this one’s folder."
      />
    );
  }
  if (code === "FOLDER_GONE") {
    const text = `${capitalized(message)}. ${hint}`;
    return <Empty icon={FolderX} title="This project’s folder is gone" text={text} />;
  }
  const create = () => call("init", {}).then(() => refresh());
  return needsPlan && code === "PROJECT_NOT_INITIALIZED" && (
    <Empty
      icon={FilePlus2}
      title="This folder has no plan yet"
      text="A plan is `BACKLOG.md`, `PROGRESS.md` and their two archives. Nothing that exists is overwritten."
    >
      <Button look="primary" onClick={create}>Create the plan</Button>
    </Empty>
  );
}

function ConnectionNotice() {
  const state = connection.value;
  if (state === "live" || state === "connecting") return null;
  const text = state === "lost"
    ? "Connection lost. Trying again; what you have typed is kept."
    : "The server was started again. Open its new address in another tab, and this one reconnects.";
  return <Remark text={text} icon={WifiOff} role="alert" />;
}

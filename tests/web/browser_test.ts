/** The tests in Chromium. They are one module, so that they share one browser. */
import "./browser/accessibility.ts";
import "./browser/activity.ts";
import "./browser/board.ts";
import "./browser/friction.ts";
import "./browser/graph.ts";
import "./browser/journey.ts";
import "./browser/live.ts";
import "./browser/lost_work.ts";
import "./browser/misleading.ts";
import "./browser/pages.ts";
import "./browser/panel.ts";
import "./browser/progress.ts";
import "./browser/sharing.ts";
import "./browser/trouble.ts";
import "./browser/work.ts";

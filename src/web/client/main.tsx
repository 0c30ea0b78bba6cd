/// <reference lib="dom" />
import { render } from "preact";
import { App } from "./frame/app.tsx";
import { listenForShortcuts } from "./frame/commands.tsx";
import { keepFocus } from "./frame/focus.ts";
import { shieldTyping } from "./frame/typing.ts";
import { resumeNewItem } from "./item/new_item.tsx";
import { followChanges } from "./state/live.ts";

render(<App />, document.body);
followChanges();
keepFocus();
shieldTyping();
listenForShortcuts();
resumeNewItem();

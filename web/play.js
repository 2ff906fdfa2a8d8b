// The board in the browser. Each module owns its own state, and the page is drawn from all of it.

import { app } from "./page/app.js";
import { start } from "./page/hub.js";
import { drawWith } from "./page/state.js";

document.body.replaceChildren();
drawWith(app);
start();

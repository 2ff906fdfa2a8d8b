// Files, text, links and pictures, in and out.

import { html } from "../dom.js";
import { beginStudy, desk } from "../study/desk.js";
import { h } from "../vendor/preact.js";
import { relay, say } from "../words/say.js";
import { openDialog, toast } from "./dialogs.js";
import { ask, on, self, upload } from "./hub.js";
import { view } from "./route.js";
import { RULES, ruleField, ruleOf, sizeField } from "./setup.js";
import { box, button, inputOf, select } from "./ui.js";

/** @import { DeskView } from "../messages.js" */
/** @import { Node } from "../vendor/preact.js" */

/** As in src/server/socket.rs. Longer text is sent as a file. */
const [OWN_FILE_MB, SHARED_FILE_MB, TEXT_LENGTH] = [64, 2, 3000];
const OWN_LINK = /#\/(\w+)\/(\d+(?:x\d+)?)\/(\w*)\s*$/;
const PICTURE_PIXELS = 1200;
const PICTURE_STYLES = ["fill", "stroke", "stroke-width", "opacity", "font-size", "font-family", "font-weight", "text-anchor", "dominant-baseline"];

/** Of the file last sent. */
let title = "";

/** @param {File} file */
function openFile(file) {
  const limit = self.network ? SHARED_FILE_MB : OWN_FILE_MB;
  title = file.name;
  if (file.size > limit << 20) toast(say("tooLarge", limit));
  else upload(file);
}

export function pickFile() {
  const picker = /** @type {HTMLInputElement} */ (html("input", { type: "file" }));
  picker.addEventListener("change", () => [...(picker.files ?? [])].forEach(openFile));
  picker.click();
}

/** @returns {{ rule: string, size: string }} For a record that names none. */
function usualBoard() {
  const setup = desk?.setup;
  return setup?.game === "gomoku" ? { rule: setup.rule, size: setup.size } : { rule: "renju", size: "15x15" };
}

/** @type {(text: string, board?: { rule: string, size: string }) => void} */
function openText(text, board = usualBoard()) {
  const [, rule, size, moves] = text.match(OWN_LINK) ?? [];
  if (rule) beginStudy(moves ? { kind: "text", text: moves, rule, size } : { kind: "blank", setup: { game: "gomoku", rule, size } });
  else if (text.length > TEXT_LENGTH) openFile(new File([text], ""));
  else beginStudy({ kind: "text", text, ...board });
}

/** @returns {boolean} Whether the address held a position, which is then opened once. */
export function openLink() {
  if (!OWN_LINK.test(location.hash)) return false;
  openText(location.hash);
  history.replaceState(null, "", location.pathname);
  return true;
}

function askForText() {
  const [board, typed] = [usualBoard(), { text: "" }];
  const fields = () => [
    h("textarea", { id: "pasted", rows: 4, required: true, placeholder: "h8 i9 j6", "aria-label": say("paste"), onInput: (/** @type {Event} */ event) => (typed.text = inputOf(event).value) }),
    h("p", { class: "faint" }, say("unlessNamed")),
    ruleField(board.rule, (rule) => (board.rule = rule)),
    sizeField(board.size, (size) => (board.size = size)),
  ];
  openDialog({ id: "pasting", title: say("pasteTitle"), verb: say("openStudy"), fields, submit: () => openText(typed.text, board) });
}

on("records", ({ games, count }) => {
  const [{ setup }, choice] = [games[0].sheet, { index: 0 }];
  const board = { rule: RULES.includes(ruleOf(setup)) && !title.toLowerCase().endsWith(".lib") ? ruleOf(setup) : "renju", size: setup.size };
  const submit = () => {
    const { has_size, notes } = games[choice.index];
    beginStudy({ kind: "file", index: choice.index, title, rule: board.rule, size: has_size ? null : board.size });
    const news = notes.filter((note) => !note.includes(" is assumed"));
    if (news.length) toast(news.slice(0, 3).map(relay).join("; "));
  };
  const fields = () => [
    count > 1 && select("index", say("game"), String(choice.index), games.map((game, index) => [String(index), `${index + 1}. ${relay(game.title)}`]), (index) => (choice.index = Number(index))),
    count > games.length && h("p", { class: "faint" }, say("onlyListed", games.length, count)),
    !games[choice.index].has_rule && ruleField(board.rule, (rule) => (board.rule = rule)),
    !games[choice.index].has_size && sizeField(board.size, (size) => (board.size = size)),
  ];
  if (count === 1 && games[0].has_rule && games[0].has_size) submit();
  else openDialog({ id: "records", title: title || say("openStudy"), verb: say("openStudy"), fields, submit });
});

/** @type {(blob: Blob, extension: string) => void} */
function download(blob, extension) {
  const [href, name] = [URL.createObjectURL(blob), (extension !== "json" && desk?.title.replace(/\.\w+$/, "")) || "tengen"];
  html("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

on("file", ({ extension, text, base64, warnings }) => {
  download(new Blob([base64 === null ? text : Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]), extension);
  if (warnings.length) toast(warnings.map(relay).join("; "));
});

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(say("copied", text));
  } catch {
    // A page that came by plain HTTP has no clipboard.
    const fields = () => h("input", { id: "copied", type: "text", readonly: true, value: text, "aria-label": say("copyByHand"), onFocus: (/** @type {Event} */ event) => inputOf(event).select() });
    openDialog({ id: "copying", title: say("copyByHand"), verb: say("done"), fields, submit() {} });
  }
}

async function savePicture() {
  const board = /** @type {SVGSVGElement} */ (document.querySelector("#board"));
  const [twin, parts] = [/** @type {Element} */ (board.cloneNode(true)), board.querySelectorAll("*")];
  // An image sees no style sheet.
  twin.querySelectorAll("*").forEach((part, index) => PICTURE_STYLES.forEach((name) => part.setAttribute(name, getComputedStyle(parts[index]).getPropertyValue(name))));
  twin.querySelector(".cursor")?.remove();
  const [width, height] = [PICTURE_PIXELS, Math.round((PICTURE_PIXELS * board.viewBox.baseVal.height) / board.viewBox.baseVal.width)];
  Object.entries({ width, height }).forEach(([name, value]) => twin.setAttribute(name, String(value)));
  const [image, canvas] = [new Image(), new OffscreenCanvas(width, height)];
  image.src = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(twin)], { type: "image/svg+xml" }));
  await image.decode();
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  URL.revokeObjectURL(image.src);
  download(await canvas.convertToBlob(), "png");
}

addEventListener("hashchange", openLink);
addEventListener("paste", ({ target, clipboardData }) => {
  const text = clipboardData?.getData("text");
  if (text && view() === "study" && !(/** @type {Element} */ (target).closest("input, textarea, dialog"))) openText(text);
});
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  openFile(file);
});

/** @type {(desk: DeskView) => Node} */
export function fileControls({ setup, moves }) {
  const disabled = setup.game !== "gomoku";
  return box(
    "buttons",
    button("load", say("open"), pickFile),
    button("paste", say("paste"), askForText),
    button("picture", say("picture"), savePicture),
    ["sgf", "lib", "psq"].map((extension) => button(`save-${extension}`, say("saveAs", extension), () => ask({ type: "export", extension }), { disabled })),
    button("copy-moves", say("copyMoves"), () => copy(moves), { disabled: !moves }),
    button("copy-link", say("copyLink"), () => copy(new URL(`#/${ruleOf(setup)}/${setup.size}/${moves}`, location.href).href), { disabled }),
  );
}

// Names, who is here, and invitations.

import { h } from "../vendor/preact.js";
import { say } from "../words/say.js";
import { closeDialog, openDialog } from "./dialogs.js";
import { ask, on, self } from "./hub.js";
import { chooseGame, colorName, describe } from "./setup.js";
import { box, button, card, inputOf } from "./ui.js";

/** @import { Person } from "../messages.js" */
/** @import { Node } from "../vendor/preact.js" */

/** @type {string | null} */
let ownName = null;
/** @type {Person[]} */
let people = [];

function askName() {
  let name = ownName ?? "";
  const onInput = (/** @type {Event} */ event) => (name = inputOf(event).value);
  const fields = () => h("input", { id: "name", type: "text", value: name, maxlength: 24, required: true, autocomplete: "nickname", "aria-label": say("yourName"), onInput });
  openDialog({ id: "naming", title: say("yourName"), verb: say("useName"), fields, stays: true, submit: () => ask({ type: "name", name }) });
}

on("welcome", ({ name, network }) => {
  ownName = name;
  if (network && name === null) askName();
});
on("named", ({ name }) => {
  ownName = name;
  closeDialog("naming");
});
on("lobby", (lobby) => ({ people } = lobby));

/** @returns {Node} Shown over every view. */
export function invitations() {
  return people.map(({ id, name, invitation }) => {
    if (invitation?.to !== self.you) return null;
    const { setup, color, clock } = invitation;
    const terms = describe(setup) + (clock ? ` · ${say("clockOf", clock.seconds / 60, clock.increment)}` : "");
    const answers = [true, false].map((accept) => button(undefined, say(accept ? "accept" : "decline"), () => ask({ type: "reply", to: id, accept })));
    return h("div", { class: "banner invitation row", role: "alert", key: id }, h("p", null, say("invites", name, terms, colorName(setup, color === "black" ? "white" : "black"))), answers);
  });
}

/** @returns {Node} */
export function lobby() {
  const invited = people.find(({ id }) => id === self.you)?.invitation?.to;
  /** @type {(person: Person) => Node} */
  const row = ({ id, name, busy }) => {
    const invite = () => chooseGame("invite", say("inviteName", name), ({ setup, color, clock }) => ask({ type: "invite", to: id, setup, color, clock }));
    const action = invited === id ? button("withdraw", say("withdraw"), () => ask({ type: "withdraw" })) : button(undefined, say("invite"), invite);
    return h("li", { class: "row spread", key: id }, h("bdi", null, name), busy ? h("span", { class: "faint" }, say("playing")) : action);
  };
  const rows = people.filter(({ id }) => id !== self.you).map(row);
  return card(
    "lobby",
    box("row spread", h("span", null, say("youAre"), h("b", { id: "own-name" }, ownName ?? say("player"))), button("rename", say("change"), askName, { class: "link" })),
    self.network && [h("h2", null, say("peopleHere")), h("ul", { id: "people" }, rows.length ? rows : h("li", { class: "faint" }, say("nobodyElse")))],
  );
}

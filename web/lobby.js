// Names, who is here, and invitations.

import { COLORS } from "./board.js";
import { button, byId, html, inputById, onClick } from "./dom.js";
import { currentView, toast } from "./page.js";
import { ask, on } from "./server.js";
import { chooseGame, colorNames, describe } from "./setup.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("naming"));
let ownId = 0;

/** @param {string | null} name */
function showName(name) {
  byId("own-name").textContent = name ?? "Player";
  inputById("name").value = name ?? "";
}

on("welcome", ({ name, network, you }) => {
  ownId = you;
  showName(name);
  byId("lobby").hidden = !network;
  if (network && name === null) dialog.showModal();
});
on("named", ({ name }) => {
  showName(name);
  dialog.close();
});
on("lobby", ({ people }) => {
  const invited = people.find(({ id }) => id === ownId)?.invitation?.to;
  const others = people.filter(({ id }) => id !== ownId);
  const rows = others.map(({ id, name, busy }) => {
    const invite = () => chooseGame(name, ({ setup, color }) => ask("invite", { to: id, setup, color }));
    const action = busy || invited === id ? html("span", { class: "faint" }, busy ? "playing" : "invited") : button("Invite", invite);
    return html("li", { class: "row spread" }, html("bdi", {}, name), action);
  });
  byId("people").replaceChildren(...(rows.length ? rows : [html("li", { class: "faint" }, "Nobody else yet. Share the link that the server printed.")]));

  const banners = others.flatMap(({ id, name, invitation }) => {
    if (invitation?.to !== ownId) return [];
    const { setup, color } = invitation;
    const text = `${name} invites you to ${describe(setup)}. You would play ${colorNames(setup)[1 - COLORS.indexOf(color)]}.`;
    const answers = [true, false].map((accept) => button(accept ? "Accept" : "Decline", () => ask("reply", { to: id, accept })));
    return html("div", { class: "banner" }, html("p", {}, text), ...answers);
  });
  const isNews = banners.length > byId("invitations").childElementCount;
  byId("invitations").replaceChildren(...banners);
  if (isNews && currentView() !== "play") toast("You have an invitation, under Play");
  else if (isNews) byId("invitations").scrollIntoView({ block: "nearest" });
});

onClick("rename", () => dialog.showModal());
byId("naming-form").addEventListener("submit", (event) => {
  event.preventDefault();
  ask("name", { name: inputById("name").value });
});

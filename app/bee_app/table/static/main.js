// Chooses the screen from the address, so that a reload comes back to the same place.

import { get, showError } from "./api.js";
import { $, seatColours } from "./dom.js";
import { showGame } from "./game.js";
import { showLobby } from "./lobby.js";
import { showReplay } from "./replay.js";
import "./slips.js";

let visit = new AbortController();

// Each screen gets a signal that fires when it is left.
async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const menu = await get("menu");
  if (signal.aborted) return;
  seatColours.splice(0, Infinity, ...menu.colours);
  const [kind, key] = location.hash.slice(1).split("/");
  const isOpen = menu.open.some((item) => item.kind === kind && item.key === key);
  showError(key && !isOpen ? "that is no longer open: it was closed, or `bee play` was started again" : null);
  $("#lobby").hidden = isOpen;
  $("#table").hidden = true;
  if (!isOpen) return showLobby(menu);
  $("#table").className = kind;
  return (kind === "game" ? showGame : showReplay)(key, signal);
}

addEventListener("hashchange", route);
route();

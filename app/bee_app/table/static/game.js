// A game in play. The server holds it; this shows its view and sends back what the person does.

import { get, post, showError } from "./api.js";
import { $, element, signed } from "./dom.js";
import { clearPicks, offerMoves, pointOut } from "./picking.js";
import { drawScreen, narrow, onKeys } from "./screen.js";

const STALE = 409;

let path, signal, view, timer;
let agentFailed = false;

const isBusy = () => $("#table").ariaBusy === "true";

function setBusy(busy) {
  $("#table").ariaBusy = String(busy);
}

// One request at a time. `ask` gives the next view; after a refusal the true one is fetched.
async function update(ask) {
  if (isBusy()) return;
  const visit = signal;
  clearTimeout(timer);
  setBusy(true);
  try {
    const next = await ask().catch((refusal) => {
      if (!visit.aborted) showError(refusal.message);
      return get(path);
    });
    if (!visit.aborted) draw(next);
  } finally {
    if (!visit.aborted) setBusy(false);
  }
}

const send = (change, details = {}) => post(`${path}/${change}`, { revision: view.revision, ...details });

function change(name, details) {
  showError(null);
  agentFailed = false;
  return update(() => send(name, details));
}

const play = (action, way = view.way) => change("move", { action, way });

function turn(steps) {
  const { ways, way } = view;
  if (ways.length > 1) update(() => get(path, { way: ways.at((ways.indexOf(way) + steps) % ways.length) }));
}

// Another tab may have asked the agent first, which is no fault.
const advance = () => update(() => send("advance").catch((refusal) => {
  if (refusal.status === STALE) return get(path);
  agentFailed = true;
  throw refusal;
}));

function scheduleAgent() {
  clearTimeout(timer);
  const pace = $("#pace").value;
  if (view.agent_moves && !agentFailed && pace !== "paused") timer = setTimeout(advance, Number(pace));
}

function moveButton({ action, way = view.way, name, value }) {
  const show = () => pointOut(way === view.way ? action : null);
  const properties = { onclick: () => play(action, way), onfocus: show, onpointerenter: show, onpointerleave: () => pointOut(null) };
  const worth = value === undefined ? [] : [element("strong", {}, signed(value, 2))];
  return element("button", properties, element("span", {}, name), ...worth);
}

async function hint() {
  if (!view.moves.length || isBusy()) return;
  let hints;
  await update(async () => {
    hints = await send("hint");
    return get(path, hints[0].way === null ? {} : { way: hints[0].way });
  });
  if (!hints) return;
  $("#hints .list").replaceChildren(...hints.map(moveButton));
  $("#hints").hidden = false;
  pointOut(hints[0].action);
  $("#hints").scrollIntoView({ block: narrow.matches ? "center" : "nearest" });
}

function advice() {
  if (view.agent_moves) return `${view.players[view.mover]} is ${$("#pace").value === "paused" ? "paused" : "thinking…"}`;
  if (!view.moves.length) return "";
  if (!view.picture.includes("data-actions")) return "Choose from the list of moves.";
  if (!view.picture.includes('class="preview"')) return "Choose what is outlined in red.";
  return matchMedia("(hover: none)").matches ? "Tap a mark to try it, and again to play it." : "Point to try it, and click to play it.";
}

// A keyboard player stays in the list of moves from one turn to the next.
function drawMoveList() {
  const list = $("#moves .list");
  const hadFocus = $("#moves").contains(document.activeElement);
  $("#moves summary").textContent = `Moves by name (${view.moves.length})`;
  if (view.moves.length && !view.picture.includes("data-actions")) $("#moves").open = true;
  list.replaceChildren(...($("#moves").open ? view.moves.map(moveButton) : []));
  if (hadFocus) (list.firstChild ?? $("#moves summary")).focus({ preventScroll: true });
}

function drawControls() {
  const isOver = view.mover === null;
  $("#handover").hidden = view.viewer !== null;
  $("#handover p").textContent = `Hand the screen to player ${view.mover}.`;
  $("#turn").hidden = view.ways.length < 2;
  $("#hint").hidden = $("#undo").hidden = isOver || !view.players.includes("person");
  $("#hint").disabled = !view.moves.length;
  $("#undo").ariaDisabled = String(view.no_undo !== null);
  $("#undo").title = view.no_undo ?? "";
  $("#retry").hidden = !(agentFailed && view.agent_moves);
  $("#review").hidden = $("#download").hidden = !isOver;
  $("#pace-field").hidden = isOver || view.players.every((name) => name === "person");
  $("#hints").hidden = true;
}

function draw(next) {
  view = next;
  drawControls();
  drawScreen(view, advice());
  offerMoves(view.moves, play);
  drawMoveList();
  scheduleAgent();
}

const undo = () => (view.no_undo ? showError(`cannot undo: ${view.no_undo}`) : change("undo"));

function openMoveList() {
  $("#moves").open = true;
  $("#moves summary").focus();
  drawMoveList();
}

export async function showGame(key, left) {
  [path, signal, agentFailed] = [`games/${key}`, left, false];
  $("#download").href = `api/${path}/download`;
  signal.onabort = () => {
    clearTimeout(timer);
    setBusy(false);
    offerMoves([], () => {});
  };
  await update(() => get(path));
  narrow.addEventListener("change", () => draw(view), { signal });
  onKeys({ r: (event) => turn(event.shiftKey ? -1 : 1), u: undo, h: hint, m: openMoveList, escape: clearPicks }, signal);
}

$("#turn").onclick = () => turn(1);
$("#hint").onclick = hint;
$("#undo").onclick = undo;
$("#retry").onclick = () => { showError(null); agentFailed = false; advance(); };
$("#take-seat").onclick = () => change("take_seat");
$("#moves").ontoggle = drawMoveList;
$("#review").onclick = async () => { location.hash = `replay/${(await post(`${path}/review`)).key}`; };
$("#pace").value = localStorage.pace ?? $("#pace").value;
$("#pace").onchange = ({ target }) => {
  localStorage.pace = target.value;
  target.blur();
  if (!isBusy()) draw(view);
};

// A game in play. The server holds it; this shows its view and sends back what the person does.

import { get, NO_ANSWER, post, showError } from "./api.js";
import { $, element, recall, remember, signed } from "./dom.js";
import { clearPicks, offerMoves, pointOut, propose } from "./picking.js";
import { showRules } from "./rules.js";
import { narrow } from "./screen/picture.js";
import { drawScreen, onKeys } from "./screen/screen.js";
import { drawStop } from "./screen/stop.js";
import { answered } from "./slips.js";

const STALE = 409;
const RETRY_MS = 1000;
// The cover's button waits this long, so that the taps of the last move cannot lift it.
const COVER_MS = 700;

let path, signal, view, timer, coverTimer;
// The scoring on show, or null; and for each seat, how many scorings it has seen.
let stop, seen;
// Whether the screen's holder is known to be looking. A page that has just opened cannot know.
let isAttended;
let agentFailed = false;
let isCutOff = false;

const isBusy = () => $("#table").ariaBusy === "true";

function setBusy(busy) {
  $("#table").ariaBusy = String(busy);
}

// The game as it stands. Only the cover's own button lifts a cover.
const current = () => get(path, { cover: !view || view.viewer === null });

// The first scoring that the person at the screen has not seen, if there is one to stop at.
function unseenStop({ players, viewer, holder, stops }) {
  isAttended ||= viewer !== null;
  seen = players.map((_, seat) => Math.min($("#stopping").checked ? seen?.[seat] ?? Infinity : Infinity, stops.length));
  remember(sessionStorage, path, seen);
  return isAttended && seen[holder] < stops.length ? seen[holder] : null;
}

// One request at a time. `ask` gives the next view; after a refusal the true one is fetched.
// A scoring is shown first if it is asked for `again`, or is still unseen.
async function update(ask, again = null) {
  if (isBusy()) return;
  const visit = signal;
  clearTimeout(timer);
  setBusy(true);
  try {
    const next = await ask().catch((refusal) => {
      if (!visit.aborted) showError(refusal.message);
      isCutOff ||= refusal.status === NO_ANSWER;
      return current();
    });
    if (visit.aborted) return;
    const number = again ?? unseenStop(next);
    const scoring = number === null ? null : await get(`${path}/stop`, { number, revision: next.revision });
    if (visit.aborted) return;
    if (isCutOff) showError(null);
    isCutOff = false;
    [view, stop] = [next, scoring];
    draw();
    answered();
  } catch (refusal) {
    if (refusal.status === undefined) throw refusal;
    if (!visit.aborted) loseTouch(refusal);
  } finally {
    if (!visit.aborted) setBusy(false);
  }
}

function loseTouch({ status, message }) {
  showError(message);
  isCutOff = status === NO_ANSWER || status === STALE;
  $("#status").textContent = isCutOff ? "The connection is lost. Trying again…" : "The game cannot go on.";
  if (isCutOff) timer = setTimeout(() => update(current), RETRY_MS);
}

const send = (change, details = {}) => post(`${path}/${change}`, { revision: view.revision, ...details });

function change(name, details) {
  showError(null);
  agentFailed = false;
  return update(() => send(name, details));
}

// A move that would place a piece unseen comes back as a preview, whose one move confirms it.
const play = (action, way = view.way) => change("move", view.trying ?? { action, way, preview: true });

// People who have secrets from each other are each shown a scoring, from their own side.
function goOn() {
  if (isBusy()) return;
  seen = seen.map((count, seat) => (seat === view.holder || !view.has_secrets ? Math.max(count, stop.number + 1) : count));
  update(() => get(path));
}

function showAgain({ target }) {
  if (target.matches("button")) update(() => get(path), Number(target.value));
}

const putBack = () => (view.trying ? update(() => get(path, view.trying.way === null ? {} : { way: view.trying.way })) : clearPicks());

function turn(steps) {
  const { ways, way } = view;
  if (ways.length > 1) update(() => get(path, { way: ways.at((ways.indexOf(way) + steps) % ways.length) }));
}

// Another tab may have asked the agent first, which is no fault.
const advance = () => update(() => send("advance").catch((refusal) => {
  if (refusal.status === STALE) return current();
  agentFailed = refusal.status !== NO_ANSWER;
  throw refusal;
}));

function scheduleAgent() {
  clearTimeout(timer);
  const pace = $("#pace").value;
  if (view.agent_moves && view.viewer !== null && !stop && !agentFailed && pace !== "paused") timer = setTimeout(advance, Number(pace));
}

function moveButton({ action, way = view.way, name, value }) {
  const show = () => pointOut(way === view.way ? action : null);
  const properties = { onclick: () => play(action, way), onfocus: show, onpointerenter: show, onpointerleave: () => pointOut(null) };
  const worth = value === undefined ? [] : [element("strong", {}, signed(value, 2))];
  return element("button", properties, element("span", {}, name), ...worth);
}

async function hint() {
  if (!view.moves.length || view.trying || isBusy()) return;
  let hints;
  await update(async () => {
    hints = await send("hint");
    return get(path, hints[0].way === null ? {} : { way: hints[0].way });
  });
  if (!hints) return;
  $("#hints h2").textContent = `${hints[0].by} would play`;
  $("#hints .list").replaceChildren(...hints.map(moveButton));
  $("#hints").hidden = false;
  pointOut(hints[0].action);
  $("#hints").scrollIntoView({ block: narrow.matches ? "center" : "nearest" });
}

function advice() {
  if (view.viewer === null) return "";
  if (view.trying) return "This piece fits in only one way. Place it so, or put it back.";
  if (agentFailed && view.agent_moves) return `${view.players[view.mover]} has failed to move.`;
  if (view.agent_moves) return `${view.players[view.mover]} is ${$("#pace").value === "paused" ? "paused" : "thinking…"}`;
  if (!view.moves.length) return view.prompt;
  if (!view.picture.includes("data-actions")) return `${view.prompt} Choose from the list of moves.`;
  if (!view.picture.includes('class="preview"')) return view.prompt;
  return `${view.prompt} ${matchMedia("(hover: none)").matches ? "Tap a mark to try it, and again to play it." : "Point to try it, and click to play it."}`;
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

function drawCover() {
  if (view.viewer === null && $("#handover").hidden) {
    $("#take-seat").disabled = true;
    clearTimeout(coverTimer);
    coverTimer = setTimeout(() => { $("#take-seat").disabled = false; }, COVER_MS);
  }
  $("#handover").hidden = view.viewer !== null;
  $("#handover p").textContent = `Hand the screen to player ${view.hands_over ? view.mover : view.holder}.`;
}

function drawControls() {
  const isOver = view.mover === null;
  $("#turn").hidden = view.ways.length < 2;
  $("#put-back").hidden = !view.trying;
  $("#hint").hidden = $("#undo").hidden = isOver || view.viewer === null || view.trying || !view.players.includes("person");
  $("#hint").disabled = !view.moves.length;
  $("#undo").ariaDisabled = String(view.no_undo !== null);
  $("#undo").title = view.no_undo ?? "";
  $("#retry").hidden = !(agentFailed && view.agent_moves);
  $("#review").hidden = $("#download").hidden = !isOver;
  $("#pace-field").hidden = isOver || view.players.every((name) => name === "person");
  $("#hints").hidden = true;
}

function draw() {
  drawCover();
  drawControls();
  drawScreen(view, advice());
  if (stop) {
    drawStop(stop, view.players);
    offerMoves([], () => {});
    // A new button each time, so that a double click on it cannot skip the next scoring.
    $("#go-on").replaceWith(Object.assign($("#go-on").cloneNode(true), { onclick: goOn }));
    $("#go-on").focus({ preventScroll: true });
    return;
  }
  offerMoves(view.moves, play, view.asked);
  if (view.trying) propose(view.moves[0].action);
  drawMoveList();
  scheduleAgent();
}

function undo(event) {
  if (view.viewer === null || event.repeat) return;
  if (view.trying) putBack();
  else if (view.no_undo) showError(`cannot undo: ${view.no_undo}`);
  else change("undo");
}

function openMoveList() {
  $("#moves").open = true;
  $("#moves summary").focus();
  drawMoveList();
}

export async function showGame(key, left) {
  [path, signal, view, agentFailed] = [`games/${key}`, left, null, false];
  [stop, seen, isAttended] = [null, recall(sessionStorage, path, null), false];
  $("#handover").hidden = true;
  $("#how-to-play").onclick = async () => showRules(await get(`${path}/rules`));
  $("#log").onclick = showAgain;
  $("#download").href = `api/${path}/download`;
  signal.onabort = () => {
    clearTimeout(timer);
    setBusy(false);
    offerMoves([], () => {});
  };
  await update(current);
  narrow.addEventListener("change", () => view && draw(), { signal });
  const keys = { r: (event) => turn(event.shiftKey ? -1 : 1), u: undo, h: hint, m: openMoveList, escape: putBack };
  onKeys(keys, signal, () => view && !stop);
}

$("#turn").onclick = () => turn(1);
$("#hint").onclick = hint;
$("#undo").onclick = undo;
$("#retry").onclick = () => { showError(null); agentFailed = false; advance(); };
$("#take-seat").onclick = () => (view.hands_over ? change("take_seat") : update(() => get(path)));
$("#put-back").onclick = putBack;
$("#moves").ontoggle = drawMoveList;
$("#review").onclick = async () => { location.hash = `replay/${(await post(`${path}/review`)).key}`; };
$("#pace").value = localStorage.pace ?? $("#pace").value;
$("#pace").onchange = ({ target }) => {
  localStorage.pace = target.value;
  target.blur();
  if (!isBusy()) draw();
};
$("#stopping").checked = recall(localStorage, "stopping", true);
$("#stopping").onchange = ({ target }) => remember(localStorage, "stopping", target.checked);

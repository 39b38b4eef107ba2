// What a game and a replay both show: the picture, the scores and the log.

import { $, caution, element, seatBadge, words } from "../dom.js";
import { drawLog } from "./log.js";
import { drawPicture, markPlaces } from "./picture.js";

// A scorer without a seat, such as a solo game's automaton, has a column once it has points.
function drawScores({ players, mover, sources, sources_in_play, neutrals, scores, head_start }) {
  const row = (title, values, className = "") => element("tr", { className },
    element("th", { scope: "row" }, title), ...values.map((value) => element("td", {}, String(value))));
  const headings = players.map((_, seat) => element("th", { className: seat === mover ? "moving" : "" }, seatBadge(seat)));
  headings.push(...Object.keys(neutrals).map((name) => element("th", { className: "note" }, name)));
  const named = players.map((name, seat) => (name ? element("span", {}, seatBadge(seat), name) : ""));
  $("#players").replaceChildren(...named);
  const others = Object.values(neutrals);
  const rows = [...new Set([...sources_in_play, ...others.flatMap(Object.keys)])].map((source) =>
    row(words(source), [...sources[source] ?? players.map(() => ""), ...others.map((points) => points[source] ?? 0)]));
  if (head_start.some(Boolean)) rows.push(row("Head start, at the end", head_start));
  const totals = others.map((points) => Object.values(points).reduce((sum, each) => sum + each, 0));
  if (rows.length) rows.push(row("Total", [...scores, ...totals], "total"));
  $("#scores").hidden = !rows.length;
  $("#scores").replaceChildren(
    element("thead", {}, element("tr", {}, element("td"), ...headings)), element("tbody", {}, ...rows));
}

function drawHeading({ title, variant, cautions = [] }) {
  $("#title").textContent = title;
  $("#variant").textContent = variant.join(" · ");
  $("#cautions").replaceChildren(...cautions.map((text) => element("span", { className: "caution" }, `${caution(text)}.`)));
}

export function drawScreen(view, note) {
  document.title = `${view.title} · Bee table`;
  $("#table").hidden = false;
  $("#table").classList.remove("stopped");
  const fallback = view.mover === null ? "Game over" : `Player ${view.mover} to move`;
  $("#status").replaceChildren(drawPicture(view.picture) ?? fallback, element("small", {}, note));
  markPlaces(view.last_move.places);
  $("#last-move").textContent = view.last_move.text;
  $("#last-move").scrollTop = 0;
  drawHeading(view);
  drawScores(view);
  drawLog(view.log, view.step);
}

// Calls `actions[key]` for a plain key press, until the screen is left. A list keeps its letters.
export function onKeys(actions, signal, isReady = () => true) {
  addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    const isTyping = event.target.matches("select") && event.key.length === 1;
    if (!action || event.ctrlKey || event.metaKey || event.altKey || isTyping || $("#rules").open || !isReady()) return;
    event.preventDefault();
    action(event);
  }, { signal });
}

// The replay viewer: step, scrub, and watch each seat's chances.

import { get, showError } from "./api.js";
import { drawChart, shareAt } from "./screen/chart.js";
import { $, fillSelect } from "./dom.js";
import { showRules } from "./rules.js";
import { narrow } from "./screen/picture.js";
import { drawScreen, onKeys } from "./screen/screen.js";
import { drawStop } from "./screen/stop.js";

// `stop` is the scoring on show, or null. The scorings of a step come before the position that it leaves.
let path, signal, view, stop, points, wanted;
let isLoading = false;

function draw() {
  drawScreen(view, `Step ${view.step} of ${view.steps}${view.last ? `: ${view.last}` : ""}`);
  drawChart(points, view.step, view.steps);
  if (stop) drawStop(stop, view.players);
}

// While the slider is dragged, only the latest wish is fetched. The address keeps it for a reload.
async function goTo(step, seat = wanted.seat, number = null) {
  wanted = { step: Math.max(0, Math.min(Math.round(step), view.steps)), seat, number };
  $("#scrub").value = wanted.step;
  if (isLoading) return;
  isLoading = true;
  try {
    for (let visit = signal, shown; shown !== wanted; draw()) {
      shown = wanted;
      const next = await get(path, { step: shown.step, seat: shown.seat });
      const scoring = shown.number === null ? null : await get(`${path}/stop`, shown);
      if (visit.aborted) return;
      [view, stop] = [next, scoring];
    }
    const place = stop ? [view.step, view.viewer, stop.number] : view.viewer ? [view.step, view.viewer] : [view.step];
    history.replaceState(null, "", [...location.hash.split("/", 2), ...place].join("/"));
  } finally {
    isLoading = false;
  }
}

async function fillChart(visit) {
  $("#chart-note").textContent = "Playing on from each point…";
  for (const step of view.charted) {
    const chances = await get(`${path}/chances`, { step });
    if (visit.aborted) return;
    points.push([step, chances]);
    drawChart(points, view.step, view.steps);
  }
  $("#chart-note").textContent = `A rough guide: the share of ${view.chart_games} quick games played on from each point.`;
}

export async function showReplay(key, left) {
  const first = await get(`replays/${key}`);
  if (left.aborted) return;
  [path, signal, view, stop, points, wanted] = [`replays/${key}`, left, first, null, [], { step: 0, seat: 0, number: null }];
  Object.assign($("#download"), { href: `api/${path}/download`, hidden: false });
  $("#handover").hidden = true;
  $("#scrub").max = view.steps;
  const [step, seat, number] = location.hash.split("/").slice(2).map(Number);
  fillSelect($("#seat"), [...view.players.keys()], seat);
  draw();
  showError(view.divergence);
  narrow.addEventListener("change", draw, { signal });
  onKeys({ arrowleft: back, arrowright: forward, home: () => goTo(0), end: () => goTo(view.steps) }, signal);
  $("#how-to-play").onclick = async () => showRules(await get(`${path}/rules`));
  $("#log").onclick = followLog;
  await goTo(step || 0, Number($("#seat").value), step && view.stops[number] === step ? number : null);
  await fillChart(left);
}

// The step with the scoring of this number, or without one if that scoring belongs to another step.
const goWithin = (step, number) => goTo(step, wanted.seat, view.stops[number] === step ? number : null);

function back() {
  const { step, number } = wanted;
  const earlier = number === null ? view.stops.lastIndexOf(step) : number - 1;
  return view.stops[earlier] === step ? goWithin(step, earlier) : goTo(step - 1);
}

function forward() {
  const { step, number } = wanted;
  return number === null ? goWithin(step + 1, view.stops.indexOf(step + 1)) : goWithin(step, number + 1);
}

function followLog({ target }) {
  if (target.matches("button")) goWithin(view.stops[target.value], Number(target.value));
  else if (target.closest("li")) goTo(target.closest("li").value);
}

$("#back").onclick = back;
$("#forward").onclick = forward;
$("#scrub").oninput = ({ target }) => goTo(Number(target.value));
$("#seat").onchange = ({ target }) => goTo(wanted.step, Number(target.value), wanted.number);
$("#chart").onclick = (event) => goTo(shareAt(event) * view.steps);

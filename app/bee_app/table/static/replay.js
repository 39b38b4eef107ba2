// The replay viewer: step, scrub, and watch each seat's chances.

import { get, showError } from "./api.js";
import { drawChart, shareAt } from "./screen/chart.js";
import { $, fillSelect } from "./dom.js";
import { drawScreen, narrow, onKeys } from "./screen/screen.js";

let path, signal, view, points, wanted;
let isLoading = false;

function draw() {
  drawScreen(view, `Step ${view.step} of ${view.steps}${view.last ? `: ${view.last}` : ""}`);
  drawChart(points, view.step, view.steps);
}

// While the slider is dragged, only the latest wish is fetched. The address keeps it for a reload.
async function goTo(step, seat = wanted.seat) {
  wanted = { step: Math.max(0, Math.min(Math.round(step), view.steps)), seat };
  $("#scrub").value = wanted.step;
  if (isLoading) return;
  isLoading = true;
  try {
    for (const visit = signal; view.step !== wanted.step || view.viewer !== wanted.seat; draw()) {
      const next = await get(path, wanted);
      if (visit.aborted) return;
      view = next;
    }
    history.replaceState(null, "", `${location.hash.split("/", 2).join("/")}/${view.step}${view.viewer ? `/${view.viewer}` : ""}`);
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
  [path, signal, view, points, wanted] = [`replays/${key}`, left, first, [], { step: 0, seat: 0 }];
  Object.assign($("#download"), { href: `api/${path}/download`, hidden: false });
  $("#handover").hidden = true;
  $("#scrub").max = view.steps;
  const [step, seat] = location.hash.split("/").slice(2).map(Number);
  fillSelect($("#seat"), [...view.players.keys()], seat);
  draw();
  showError(view.divergence);
  narrow.addEventListener("change", draw, { signal });
  onKeys({ arrowleft: back, arrowright: forward, home: () => goTo(0), end: () => goTo(view.steps) }, signal);
  await goTo(step || 0, Number($("#seat").value));
  await fillChart(left);
}

const back = () => goTo(wanted.step - 1);
const forward = () => goTo(wanted.step + 1);

$("#back").onclick = back;
$("#forward").onclick = forward;
$("#scrub").oninput = ({ target }) => goTo(Number(target.value));
$("#seat").onchange = ({ target }) => goTo(wanted.step, Number(target.value));
$("#chart").onclick = (event) => goTo(shareAt(event) * view.steps);
$("#log").onclick = ({ target }) => {
  if (signal?.aborted === false && target.closest("li")) goTo(target.closest("li").value);
};

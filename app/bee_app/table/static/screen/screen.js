// What a game and a replay both show: the picture, the scores and the log.

import { $, caution, element, seatBadge, seatColours, signed, words } from "../dom.js";

export const narrow = matchMedia("(max-width: 760px)");
const PANEL_MARGIN = 3;
const MOST_ZOOM = 1.1;

// Each panel that the picture declares, as a picture of its own, cut off below what is drawn in it.
function splitIntoPanels(svg) {
  const panels = [...svg.querySelectorAll("[data-panel]")].filter((panel) => panel.childElementCount);
  const boxes = panels.map((panel) => panel.getBBox());
  return panels.map((panel, index) => {
    const [width, height] = panel.dataset.panel.split(" ").map(Number);
    const size = [width, Math.min(height, boxes[index].y + boxes[index].height)].map((side) => side + 2 * PANEL_MARGIN);
    const part = svg.cloneNode(false);
    part.setAttribute("viewBox", [-PANEL_MARGIN, -PANEL_MARGIN, ...size].join(" "));
    part.setAttribute("width", size[0]);
    part.setAttribute("height", size[1]);
    part.style.maxWidth = `${MOST_ZOOM * size[0]}px`;
    panel.removeAttribute("transform");
    part.append(panel);
    return part;
  });
}

// Returns the picture's own words for who is to do what.
function drawPicture(text) {
  $("#picture").hidden = text === null;
  $("#picture").innerHTML = text ?? "";
  const svg = $("#picture svg");
  const panels = svg && narrow.matches ? splitIntoPanels(svg) : [];
  if (panels.length) $("#picture").replaceChildren(...panels);
  return svg?.getAttribute("aria-label");
}

function drawScores({ players, mover, sources, scores, head_start }) {
  const row = (title, values, className = "") => element("tr", { className },
    element("th", { scope: "row" }, title), ...values.map((value) => element("td", {}, String(value))));
  const headings = players.map((_, seat) => element("th", { className: seat === mover ? "moving" : "" }, seatBadge(seat)));
  const named = players.map((name, seat) => (name ? element("span", {}, seatBadge(seat), name) : ""));
  $("#players").replaceChildren(...named);
  const rows = Object.entries(sources).map(([source, points]) => row(words(source), points));
  if (head_start.some(Boolean)) rows.push(row("Head start, at the end", head_start));
  if (rows.length) rows.push(row("Total", scores, "total"));
  $("#scores").hidden = !rows.length;
  $("#scores").replaceChildren(
    element("thead", {}, element("tr", {}, element("td"), ...headings)), element("tbody", {}, ...rows));
}

function logLine({ seat, text, gains, end }) {
  const line = element("span", {}, text);
  gains.forEach((gain, gainer) => {
    if (!gain) return;
    const chip = element("span", { className: "gain" }, signed(gain), gainer === seat ? "" : ` to ${gainer}`);
    chip.style.background = seatColours[gainer];
    line.append(chip);
  });
  return element("li", { value: end }, seatBadge(seat), line);
}

// Only the lines that differ are made again. The line that holds `step` is marked and brought into view.
function drawLog(lines, step) {
  const log = $("#log");
  const differs = (item, index) => item.dataset.line !== JSON.stringify(lines[index]);
  const first = [...log.children].findIndex(differs);
  if (first >= 0) [...log.children].slice(first).forEach((item) => item.remove());
  for (const line of lines.slice(log.childElementCount)) {
    log.appendChild(logLine(line)).dataset.line = JSON.stringify(line);
  }
  log.querySelector(".current")?.classList.remove("current");
  const current = step === 0 ? null : [...log.children].find((item) => item.value >= step) ?? log.lastChild;
  current?.classList.add("current");
  log.scrollTop = current ? current.offsetTop - log.clientHeight / 2 : 0;
}

function drawHeading({ title, variant, cautions = [] }) {
  $("#title").textContent = title;
  $("#variant").textContent = variant.join(" · ");
  $("#cautions").replaceChildren(...cautions.map((text) => element("span", { className: "caution" }, `${caution(text)}.`)));
}

export function drawScreen(view, note) {
  document.title = `${view.title} · Bee table`;
  $("#table").hidden = false;
  const fallback = view.mover === null ? "Game over" : `Player ${view.mover} to move`;
  $("#status").replaceChildren(drawPicture(view.picture) ?? fallback, element("small", {}, note));
  drawHeading(view);
  drawScores(view);
  drawLog(view.log, view.step);
}

// Calls `actions[key]` for a plain key press, until the screen is left. A list keeps its letters.
export function onKeys(actions, signal) {
  addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    const isTyping = event.target.matches("select") && event.key.length === 1;
    if (!action || event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
    event.preventDefault();
    action(event);
  }, { signal });
}

// The log: each turn in sentences, with headings for the rounds and a button for each scoring.

import { $, element, seatBadge, seatColours, signed } from "../dom.js";

// These kinds of event only lead up to a move, whose own sentence says enough.
const LEADING_UP = ["choose", "rotate", "orient", "end_turn"];

export function worthTelling(events) {
  const main = events.filter(({ kind }) => !LEADING_UP.includes(kind));
  return main.length ? main : events;
}

export function pointsChip({ seat, points, neutral_points }) {
  const chip = element("span", { className: "gain" }, signed(points ?? neutral_points));
  chip.style.background = seatColours[seat] ?? "var(--line)";
  return chip;
}

// `round` is that of the event before these.
function logLine({ seat, end, events }, round) {
  const story = element("div");
  for (const event of worthTelling(events)) {
    if (event.round !== undefined && event.round !== round) story.append(element("h3", {}, `Round ${event.round}`));
    round = event.round ?? round;
    if (event.stop !== undefined) story.append(element("button", { value: event.stop }, event.title ?? "Scoring"));
    story.append(event.text, " ");
    if (event.points ?? event.neutral_points) story.append(pointsChip(event), " ");
  }
  return element("li", { value: end }, seatBadge(seat), story);
}

// Only the lines that differ are made again. The line that holds `step` is marked and brought into view.
export function drawLog(allLines, step) {
  const [log, lines] = [$("#log"), allLines.filter(({ events }) => events.length)];
  const differs = (item, index) => item.dataset.line !== JSON.stringify(lines[index]);
  const first = [...log.children].findIndex(differs);
  if (first >= 0) [...log.children].slice(first).forEach((item) => item.remove());
  for (let index = log.childElementCount; index < lines.length; index++) {
    const round = lines[index - 1]?.events.at(-1).round;
    log.appendChild(logLine(lines[index], round)).dataset.line = JSON.stringify(lines[index]);
  }
  log.querySelector(".current")?.classList.remove("current");
  const current = step === 0 ? null : [...log.children].find((item) => item.value >= step) ?? log.lastChild;
  current?.classList.add("current");
  log.scrollTop = current ? current.offsetTop + current.offsetHeight - 0.8 * log.clientHeight : 0;
}

// A scoring stop: the board as it was scored, the sums, and the reason for every point.

import { $, element, seatBadge } from "../dom.js";
import { pointsChip, worthTelling } from "./log.js";
import { drawPicture, markPlaces, narrow, placesIn } from "./picture.js";

const scorer = ({ seat, neutral }) => (neutral ? element("strong", {}, neutral) : seatBadge(seat));

function sumOf(sum) {
  const { before, gain } = sum;
  const change = gain ? [`${before} ${gain < 0 ? "−" : "+"} ${Math.abs(gain)} = `] : [];
  return element("span", {}, scorer(sum), " ", ...change, element("strong", {}, String(before + gain)), gain ? "" : ` point${before === 1 ? "" : "s"}`);
}

// Pointing at a line marks its places on the picture.
function eventLine(event) {
  const mark = () => markPlaces(event.places ?? []);
  const parts = event.reason ? [scorer(event), " ", pointsChip(event), ` for ${event.reason}`] : [event.text];
  return element("li", { className: event.kind === "end" ? "end" : "", onpointerenter: mark, onclick: mark }, ...parts);
}

// On a phone, the panel that the scoring is most about comes first, then the reasons, then its other panels.
function bringForward(places) {
  const weight = (panel) => placesIn(panel, places).length;
  const scored = [...$("#picture").children].filter(weight).sort((a, b) => weight(b) - weight(a));
  scored.forEach((panel, rank) => panel.classList.add(rank ? "also-scored" : "scored"));
  scrollTo(0, 0);
}

export function drawStop({ title, text, picture, sums, lead_in, events }) {
  $("#table").classList.add("stopped");
  $("#handover").hidden = true;
  drawPicture(picture);
  $("#status").replaceChildren(title, element("span", { id: "sums" }, ...sums.map(sumOf)));
  $("#stop h2").textContent = title;
  $("#stop p").textContent = text;
  $("#reasons").replaceChildren(...events.map(eventLine));
  $("#lead-in").hidden = !lead_in.length;
  $("#lead-in ul").replaceChildren(...worthTelling(lead_in).map(eventLine));
  $("#stop").scrollTop = 0;
  if (narrow.matches) bringForward(events.filter(({ kind }) => kind !== "round").flatMap(({ places }) => places ?? []));
}

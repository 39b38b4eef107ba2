// A scoring stop: the board as it was scored, the sums, and the reason for every point.

import { $, element, seatBadge } from "../dom.js";
import { pointsChip, worthTelling } from "./log.js";
import { drawPicture, markPlaces, narrow, placesIn } from "./picture.js";

// These kinds of event begin what follows a scoring.
const AFTERMATH = ["round", "refill"];

const scorer = ({ seat, neutral }) => (neutral ? element("strong", {}, neutral) : seatBadge(seat));

function sumOf(sum, name) {
  const { before, gain } = sum;
  const change = gain ? [`${before} ${gain < 0 ? "−" : "+"} ${Math.abs(gain)} = `] : [];
  return element("span", {}, scorer(sum), " ", element("small", {}, name ?? ""), " ", ...change, element("strong", {}, String(before + gain)), gain ? "" : ` point${before === 1 ? "" : "s"}`);
}

// Pointing at a line marks its places on the picture.
function eventLine(event) {
  const mark = () => markPlaces(event.places ?? []);
  const parts = event.reason ? [scorer(event), " ", pointsChip(event), ` for ${event.reason}`] : [event.text];
  return element("li", { onpointerenter: mark, onclick: mark }, ...parts);
}

// On a phone, the panel that the scoring is most about comes first, then the reasons, then its other panels.
function bringForward(places) {
  const weight = (panel) => placesIn(panel, places).length;
  const scored = [...$("#picture").children].filter(weight).sort((a, b) => weight(b) - weight(a));
  scored.forEach((panel, rank) => panel.classList.add(rank ? "also-scored" : "scored"));
  scrollTo(0, 0);
}

function drawSection(section, events) {
  section.hidden = !events.length;
  section.querySelector("ul").replaceChildren(...events.map(eventLine));
}

export function drawStop({ title, text, picture, sums, lead_in, events }, players) {
  const told = events.filter(({ kind }) => kind !== "end");
  const lastPoints = told.findLastIndex(({ reason }) => reason);
  const split = told.findIndex(({ kind }, index) => index > lastPoints && AFTERMATH.includes(kind));
  const reasons = split < 0 ? told : told.slice(0, split);
  $("#table").classList.add("stopped");
  $("#handover").hidden = true;
  drawPicture(picture);
  $("#status").replaceChildren(title, element("span", { id: "sums" }, ...sums.map((sum) => sumOf(sum, players[sum.seat]))));
  $("#stop h2").textContent = title;
  $("#outcome").textContent = events.find(({ kind }) => kind === "end")?.text ?? "";
  $("#occasion").textContent = text;
  $("#reasons").replaceChildren(...reasons.map(eventLine));
  drawSection($("#lead-in"), worthTelling(lead_in));
  drawSection($("#aftermath"), told.slice(reasons.length));
  $("#stop").scrollTop = 0;
  if (narrow.matches) bringForward(reasons.flatMap(({ places }) => places ?? []));
}

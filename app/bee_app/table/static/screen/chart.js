// The chart of winning chances: one line a seat, with its number at the end.

import { $, seatColours } from "../dom.js";

const [LEFT, RIGHT, TOP, BOTTOM, WIDTH] = [32, 268, 9, 121, 280];

function shape(tag, attributes, text = "") {
  const made = document.createElementNS($("#chart").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

const heightOf = (chance) => BOTTOM - chance * (BOTTOM - TOP);

function gridLine(chance) {
  const y = heightOf(chance);
  return [
    shape("line", { x1: LEFT, x2: RIGHT, y1: y, y2: y, stroke: "#ddd2b4" }),
    shape("text", { x: LEFT - 4, y: y + 3, "text-anchor": "end", fill: "#6b6150" }, `${100 * chance}%`),
  ];
}

// `points` is a list of [step, chances by seat], which may still be growing.
export function drawChart(points, step, steps) {
  const across = (at) => LEFT + (at / Math.max(steps, 1)) * (RIGHT - LEFT);
  const [lastStep, lastChances] = points.at(-1) ?? [0, []];
  const lines = lastChances.flatMap((_, seat) => {
    const line = { points: points.map(([at, chances]) => `${across(at)},${heightOf(chances[seat])}`).join(" "), fill: "none", "stroke-linejoin": "round" };
    return [
      shape("polyline", { ...line, stroke: "#2b2620", "stroke-width": 3.4 }),
      shape("polyline", { ...line, stroke: seatColours[seat], "stroke-width": 2.4 }),
    ];
  });
  const labels = lastChances.flatMap((chance, seat) => {
    const covered = lastChances.slice(0, seat).filter((other) => Math.abs(other - chance) < 0.08).length;
    const [x, y] = [across(lastStep) - 15 * covered, heightOf(chance)];
    return [
      shape("circle", { cx: x, cy: y, r: 7, fill: seatColours[seat], stroke: "#2b2620" }),
      shape("text", { x, y: y + 3.5, "text-anchor": "middle", "font-weight": "bold" }, seat),
    ];
  });
  const cursor = shape("line", { x1: across(step), x2: across(step), y1: 0, y2: BOTTOM + TOP, stroke: "#b8430b" });
  $("#chart").replaceChildren(...[0, 0.5, 1].flatMap(gridLine), cursor, ...lines, ...labels);
}

// How far along the chart a click is, from 0 to 1.
export function shareAt({ clientX }) {
  const box = $("#chart").getBoundingClientRect();
  return (((clientX - box.left) / box.width) * WIDTH - LEFT) / (RIGHT - LEFT);
}

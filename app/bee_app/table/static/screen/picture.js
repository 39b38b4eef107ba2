// The picture: whole on a wide screen, in panels on a narrow one, and with marks on some of its places.

import { $ } from "../dom.js";

export const narrow = matchMedia("(max-width: 760px)");
const PANEL_MARGIN = 3;
const MOST_ZOOM = 1.1;
const FILLING = 0.6;
const BOX_MARGIN = 4;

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
export function drawPicture(text) {
  $("#picture").hidden = text === null;
  $("#picture").innerHTML = text ?? "";
  const svg = $("#picture svg");
  const panels = svg && narrow.matches ? splitIntoPanels(svg) : [];
  if (panels.length) $("#picture").replaceChildren(...panels);
  return svg?.getAttribute("aria-label");
}

export const placesIn = (part, names) => [...part.querySelectorAll("[data-place]")].filter((place) => names.includes(place.dataset.place));

// The place's first shape if that nearly fills it, as a card or a hex does; otherwise a box round it.
function outlineOf(place) {
  const area = (part) => part.getBoundingClientRect().width * part.getBoundingClientRect().height;
  const shape = place.querySelector("rect, circle, polygon");
  if (shape && area(shape) > FILLING * area(place)) return [shape.cloneNode(), shape];
  const { x, y, width, height } = place.getBBox();
  const box = document.createElementNS(place.namespaceURI, "rect");
  const sides = { x: x - BOX_MARGIN, y: y - BOX_MARGIN, width: width + 2 * BOX_MARGIN, height: height + 2 * BOX_MARGIN, rx: BOX_MARGIN };
  for (const [name, value] of Object.entries(sides)) box.setAttribute(name, value);
  return [box, place];
}

// Marks are drawn over the whole picture, so that no neighbour hides one.
export function markPlaces(names) {
  for (const mark of $("#picture").querySelectorAll(".mark")) mark.remove();
  for (const place of placesIn($("#picture"), names)) {
    const [[mark, original], root] = [outlineOf(place), place.ownerSVGElement];
    const { a, b, c, d, e, f } = root.getScreenCTM().inverse().multiply(original.getScreenCTM());
    mark.setAttribute("transform", `matrix(${[a, b, c, d, e, f]})`);
    mark.setAttribute("class", "mark");
    mark.dataset.marks = place.dataset.place;
    root.append(mark);
  }
}

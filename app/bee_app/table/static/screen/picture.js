// The picture: whole on a wide screen, in panels on a narrow one, and with marks on some of its places.

import { $ } from "../dom.js";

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
export function drawPicture(text) {
  $("#picture").hidden = text === null;
  $("#picture").innerHTML = text ?? "";
  const svg = $("#picture svg");
  const panels = svg && narrow.matches ? splitIntoPanels(svg) : [];
  if (panels.length) $("#picture").replaceChildren(...panels);
  return svg?.getAttribute("aria-label");
}

export const placesIn = (part, names) => [...part.querySelectorAll("[data-place]")].filter((place) => names.includes(place.dataset.place));

// A mark is an SVG filter, which phones draw on the parts of a picture where they do not draw those of CSS.
export function markPlaces(names) {
  for (const place of $("#picture").querySelectorAll("[data-place][filter]")) place.removeAttribute("filter");
  for (const place of placesIn($("#picture"), names)) place.setAttribute("filter", "url(#mark)");
}

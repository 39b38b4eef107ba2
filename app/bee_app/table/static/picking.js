// Turns clicks on the picture into an action. It knows no game: only each element's `data-actions`.
//
// A click keeps the actions that the element shares with those clicked before. An action is played once it is
// the only one left and all its elements have been clicked. Where there is doubt, it is offered as a button.

import { $, element } from "./dom.js";
import { narrow } from "./screen/picture.js";

const SNAP_PIXELS = 100;
const PINNED_SHARE = 0.3; // of the screen's height
const SCROLL_MARGIN = 56; // room for a button to appear in the bar
const GREYED = "What is grey does not go with your choice. Click your choice again to let it go.";
const picture = $("#picture");

let names = new Map();
let asked = [];
let play = () => {};
let targets = [];
let picked = [];
let aimed = null;
let pointer = null;

const actionsOf = (target) => target.dataset.actions.split(" ").map(Number);
const isPicked = (target) => picked.some((other) => other.dataset.actions === target.dataset.actions);
const shared = (chosen) => [...names.keys()].filter((id) => chosen.every((each) => actionsOf(each).includes(id)));

function distance(target, { clientX, clientY }) {
  const box = target.firstElementChild.getBoundingClientRect();
  return Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY);
}

// The element under the pointer, or else the nearest place for the piece in hand.
function targetAt(point) {
  const under = document.elementFromPoint(point.clientX, point.clientY)?.closest("[data-actions]");
  if (targets.includes(under)) return under;
  const places = targets.filter((target) => target.querySelector(".preview"));
  const near = places.map((place) => [distance(place, point), place]).filter(([away]) => away < SNAP_PIXELS);
  return near.sort(([a], [b]) => a - b)[0]?.[1] ?? null;
}

function aim(target) {
  if (target === aimed) return;
  aimed?.classList.remove("aimed");
  aimed = target;
  aimed?.classList.add("aimed");
  picture.classList.toggle("aiming", aimed !== null);
}

function offer(actions, point) {
  const offers = $("#offers");
  offers.replaceChildren(...actions.map((action) =>
    element("button", { className: "primary", onclick: () => play(action) }, names.get(action))));
  offers.classList.toggle("floating", Boolean(point));
  if (!point) return;
  offers.style.left = `${Math.min(point.clientX + 12, innerWidth - offers.offsetWidth - 8)}px`;
  offers.style.top = `${Math.min(point.clientY + 12, innerHeight - offers.offsetHeight - 8)}px`;
}

// The actions that the picked elements share, and the elements that could still join them.
function outlook() {
  const left = picked.length ? shared(picked) : [];
  return { left, open: targets.filter((target) => !isPicked(target) && actionsOf(target).some((id) => left.includes(id))) };
}

function pick(chosen, point) {
  picked = chosen;
  if (picked.length) pointOut(null);
  const { left, open } = outlook();
  $("#picking").textContent = picked.length ? `${open.length ? "Choose more of what is outlined. " : ""}${GREYED}` : "";
  for (const target of targets) {
    target.classList.toggle("picked", picked.includes(target));
    target.classList.toggle("ruled-out", picked.length > 0 && !picked.includes(target) && !open.includes(target));
  }
  const complete = left.filter((id) => !open.some((target) => actionsOf(target).includes(id)));
  offer(left.length === 1 ? left : complete, open.length || narrow.matches ? null : point);
}

function click(event) {
  const target = targetAt(event);
  if (!target) return clearPicks();
  // A piece is shown before it is placed. A finger cannot hover, so that takes a tap of its own.
  if (target !== aimed && target.querySelector(".preview")) {
    aim(target);
    return offer(actionsOf(target));
  }
  if (picked.includes(target)) return pick(picked.filter((other) => other !== target));
  // What is greyed out never plays. It may take the place of a lone choice, as one card does of another.
  if (!shared([...picked, target]).length) return picked.length === 1 && pick([target], event);
  pick([...picked, target], event);
  const { left, open } = outlook();
  if (left.length === 1 && !open.length && !asked.includes(left[0])) {
    clearPicks();
    play(left[0]);
  }
}

export function clearPicks() {
  pointOut(null);
  pick([]);
}

// Shows where an action is on the picture; null shows none.
export function pointOut(action) {
  const parts = targets.filter((target) => actionsOf(target).includes(action));
  for (const target of targets) target.classList.toggle("pointed", parts.includes(target));
  aim(parts.find((part) => part.querySelector(".preview")) ?? null);
}

// Shows a move on the picture, and offers it as a button.
export function propose(action) {
  pointOut(action);
  offer([action]);
}

// Call after each new picture, with the moves that may be made on it. Those `toAsk` need a button.
export function offerMoves(moves, onPlay, toAsk = []) {
  names = new Map(moves.map(({ action, name }) => [action, name]));
  [play, asked] = [onPlay, toAsk];
  targets = moves.length ? [...picture.querySelectorAll("[data-actions]")] : [];
  clearPicks();
  if (pointer) aim(targetAt(pointer));
  if (narrow.matches) bringIntoView(pinSmallPanels());
}

// Small panels with choices, such as a hand, stay above the bar while the page shows what is before them.
// Returns the height that they take.
function pinSmallPanels() {
  let height = 0;
  for (const panel of [...picture.children].slice(1).reverse()) {
    const own = panel.getBoundingClientRect().height;
    if (!targets.some((target) => panel.contains(target)) || height + own > PINNED_SHARE * innerHeight) continue;
    panel.classList.add("pinned");
    panel.style.bottom = `calc(var(--bar) + ${height}px)`;
    height += own;
  }
  return height;
}

// Scrolls just enough to show every choice; if they do not fit, to the first, unless one is in view.
// A pinned panel is out of sight only when the page has scrolled past it.
function bringIntoView(pinnedHeight) {
  const floor = $("#bar").getBoundingClientRect().top - SCROLL_MARGIN - pinnedHeight;
  const boxes = targets.map((target) => [target, target.getBoundingClientRect()])
    .filter(([target, box]) => !target.closest(".pinned") || box.top < 0).map(([, box]) => box);
  if (!boxes.length) return;
  const top = Math.min(...boxes.map((box) => box.top)) - SCROLL_MARGIN;
  const bottom = Math.max(...boxes.map((box) => box.bottom));
  if (bottom - top <= floor) scrollBy(0, Math.min(top, 0) + Math.max(bottom - floor, 0));
  else if (!boxes.some((box) => box.top >= 0 && box.bottom <= floor)) scrollBy(0, top);
}

new ResizeObserver(() => picture.style.setProperty("--bar", `${$("#bar").offsetHeight}px`)).observe($("#bar"));
picture.onclick = click;
picture.onpointermove = (event) => {
  if (event.pointerType === "touch") return;
  pointer = event;
  aim(targetAt(event));
};
picture.onpointerleave = (event) => {
  pointer = null;
  if (event.pointerType !== "touch") aim(null);
};

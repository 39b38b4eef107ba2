// Keeps a slip of the hand from acting on something that the person has not yet seen.

const DOUBLE_CLICK_MS = 500;
const NEAR_PIXELS = 30;

let first = null;

const thingAt = (event) => event.target.closest("button, [data-actions], svg") ?? event.target;

// Whether the first click took away what it landed on, or brought a button under the pointer.
const hasChanged = (thing) => !first.thing.getClientRects().length || (thing !== first.thing && thing.matches("button"));

// The second click of a double click does not count if the page has changed under it.
addEventListener("click", (event) => {
  if (!event.detail) return; // from the keyboard
  const isSecond = first && event.timeStamp - first.time < DOUBLE_CLICK_MS
    && Math.hypot(event.clientX - first.x, event.clientY - first.y) < NEAR_PIXELS;
  if (isSecond && hasChanged(thingAt(event)) && event.target.closest("button, a, #picture")) {
    event.stopImmediatePropagation();
    event.preventDefault();
    return;
  }
  first = { time: event.timeStamp, x: event.clientX, y: event.clientY, thing: thingAt(event) };
}, { capture: true });

// Two clicks with a key between them are no double click. A key that is held down presses a button once.
addEventListener("keydown", (event) => {
  if (!event.repeat) first = null;
  if (event.repeat && event.key === "Enter") event.preventDefault();
}, { capture: true });

// Call when a click's answer has been drawn. A slow answer does not use up the time of a double click.
export function answered() {
  if (first && !first.isAnswered) Object.assign(first, { time: performance.now(), isAnswered: true });
}

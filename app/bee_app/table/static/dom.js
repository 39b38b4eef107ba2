// Small helpers for building the page. Text always goes in as text, never as markup.

export const $ = (selector) => document.querySelector(selector);

export const seatColours = [];

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function seatBadge(seat) {
  const badge = element("span", { className: "seat" }, String(seat));
  badge.style.background = seatColours[seat];
  return badge;
}

export function fillSelect(select, values, chosen) {
  select.replaceChildren(...values.map((value) => element("option", { value }, String(value) || "none")));
  if (values.map(String).includes(String(chosen))) select.value = chosen;
  return select;
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const words = (name) => sentence(name.replaceAll("_", " "));

export const signed = (number, digits) => (number < 0 ? "−" : "+") + (digits ? Math.abs(number).toFixed(digits) : Math.abs(number));

// What the browser keeps for the page, as JSON.
export const recall = (storage, key, otherwise) => JSON.parse(storage.getItem(key)) ?? otherwise;

export const remember = (storage, key, value) => storage.setItem(key, JSON.stringify(value));

export const counted = (number, thing) => `${number} ${thing}${Math.abs(number) === 1 ? "" : "s"}`;

// An agent's warning, such as "trained with old_sneaky_bee=False", without the marks of code.
export const caution = (text) => text.replace(/(\w+)=(True|False)?/g, (_, name, flag) =>
  `${name.replaceAll("_", " ")} ${{ True: "on", False: "off" }[flag] ?? ""}`);

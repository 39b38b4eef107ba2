// The first page's list of open games and replays.

import { post, upload } from "./api.js";
import { $, counted, element } from "./dom.js";

function openItem({ key, kind, title, players, variant, opened_at, turns, scores, is_over }) {
  const time = new Date(1000 * opened_at).toLocaleTimeString();
  const standing = scores.some(Boolean) ? `, ${scores.join(" : ")}` : "";
  const progress = `${is_over ? "finished" : "unfinished"} after ${counted(turns, "turn")}${standing}`;
  const question = `This game of ${title}, opened at ${time}, is ${progress}. Close it for good?`;
  const close = async () => {
    if (kind === "game" && !is_over && !confirm(question)) return;
    await post(`close/${key}`);
    item.remove();
  };
  const item = element("li", {},
    element("a", { href: `#${kind}/${key}` }, kind === "game" ? title : `${title}, replay`),
    element("small", {},
      element("span", {}, `Opened at ${time}, ${progress}`),
      element("span", {}, [players.filter(Boolean).join(", "), ...variant].filter(Boolean).join(" · "))),
    element("button", { onclick: close }, "Close"));
  return item;
}

export const showOpen = (items) => $("#open").replaceChildren(...items.map(openItem));

$("#upload").onchange = async ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) location.hash = `replay/${(await upload("replays", file)).key}`;
};

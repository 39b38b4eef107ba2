// The "How to play" panel. Its HTML is made by the server, from Markdown in which markup stays text.

import { $ } from "./dom.js";

export function showRules({ title, html }) {
  $("#rules h2").textContent = `How to play ${title}`;
  $("#rules article").innerHTML = html;
  $("#rules").showModal();
  $("#rules article").scrollTop = 0;
}

$("#rules").onclick = ({ target }) => target.matches("dialog, button") && $("#rules").close();

// The first page: set up a game, go back to an open one, or open a replay.

import { post, showError, upload } from "./api.js";
import { $, element, fillSelect, seatBadge, words } from "./dom.js";

let menu, game;
let asked = 0;

const seatSelects = () => [...document.querySelectorAll("#seats select")];

function readSetup() {
  const options = {};
  for (const input of document.querySelectorAll("#options [name]")) {
    options[input.name] = input.type === "checkbox" ? String(input.checked) : input.value;
  }
  return { game: game.name, players: Number($("#count").value), options, components: $("#components").value };
}

function optionField({ name, value, description, choices }) {
  let input = element("input", { type: "text", name, value });
  if (typeof value === "boolean") input = element("input", { type: "checkbox", name, checked: value });
  if (choices.length) input = fillSelect(element("select", { name }), choices, value);
  const caption = element("span", {}, words(name), element("small", {}, description));
  return element("label", { className: "field" }, caption, input);
}

// Who can play depends on the whole set-up, which the server checks on the way.
async function offerSeats() {
  const [number, setup] = [++asked, readSetup()];
  const players = await post("players", setup);
  if (number !== asked) return;
  const chosen = seatSelects().map((select) => select.value);
  const fields = Array.from({ length: setup.players }, (_, seat) => {
    const wishes = [chosen[seat], ...(seat ? menu.preferred : []), "person"];
    const select = fillSelect(element("select"), players, wishes.find((name) => players.includes(name)));
    return element("label", { className: "field" }, element("span", {}, "Player ", seatBadge(seat)), select);
  });
  $("#seats").replaceChildren(...fields);
  $("#start").disabled = false;
}

function changeSetup() {
  showError(null);
  if (seatSelects().length !== Number($("#count").value)) $("#start").disabled = true;
  return offerSeats();
}

function chooseGame(chosen) {
  game = chosen;
  $("#start").disabled = true;
  fillSelect($("#count"), game.counts, game.players);
  fillSelect($("#components"), game.components).parentElement.hidden = game.components.length === 1;
  $("#options").replaceChildren(...game.options.map(optionField));
  if (!game.options.length) $("#options").append(element("p", { className: "note" }, "This game has none."));
}

function gameCard(each) {
  const counts = [...new Set([each.counts[0], each.counts.at(-1)])].join("–");
  const onchange = () => { chooseGame(each); return changeSetup(); };
  return element("label", { className: "card" },
    element("input", { type: "radio", name: "game", value: each.name, checked: each === game, onchange }),
    element("strong", {}, each.title),
    element("span", {}, `${counts} players`),
    element("small", {}, each.credit));
}

function openItem({ key, kind, title, players }) {
  const onclick = async () => { await post(`close/${key}`); item.remove(); };
  const item = element("li", {},
    element("a", { href: `#${kind}/${key}` }, kind === "game" ? title : `${title}, replay`),
    element("small", {}, players.filter(Boolean).join(", ")),
    element("button", { onclick }, "Close"));
  return item;
}

export function showLobby(offered) {
  menu = offered;
  document.title = "Bee table";
  const named = (name) => menu.games.find((each) => each.name === name);
  chooseGame(named(game?.name ?? menu.first) ?? menu.games[0]);
  $("#games").replaceChildren(...menu.games.map(gameCard));
  $("#open").replaceChildren(...menu.open.map(openItem));
  return offerSeats();
}

for (const part of ["#count", "#components", "#options"]) $(part).onchange = changeSetup;

$("#setup").onsubmit = async (event) => {
  event.preventDefault();
  $("#start").disabled = true;
  try {
    const { key } = await post("games", { ...readSetup(), seats: seatSelects().map((select) => select.value) });
    location.hash = `game/${key}`;
  } finally {
    $("#start").disabled = false;
  }
};

$("#upload").onchange = async ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) location.hash = `replay/${(await upload("replays", file)).key}`;
};

// The first page: set up a game. The browser remembers each game's last set-up.

import { post, Refusal, showError } from "./api.js";
import { $, caution, element, fillSelect, recall, remember, seatBadge, words } from "./dom.js";
import { showOpen } from "./open.js";
import { showRules } from "./rules.js";

const PERSON = { name: "person", description: "Someone at this screen.", cautions: [] };

// `wishes` is what the person last chose for `game`. A wish that does not fit now is kept for when it does.
let menu, game, wishes, saved;
let asked = 0;

const seatSelects = () => [...document.querySelectorAll("#seats select")];
const valueOf = (input) => (input.type === "checkbox" ? input.checked : input.value);

function readSetup() {
  const inputs = [...document.querySelectorAll("#options [name]")];
  const options = Object.fromEntries(inputs.map((input) => [input.name, String(valueOf(input))]));
  return { game: game.name, players: Number($("#count").value), options, components: $("#components").value };
}

const save = () => remember(localStorage, "lobby", saved);

// The server names an option as code does, and the page as its field does.
function explain(refusal) {
  if (!(refusal instanceof Refusal)) throw refusal;
  const labels = new Map(game.options.map(({ name }) => [name, `“${words(name)}”`]));
  const isAboutFile = refusal.message.includes($("#components").value);
  const worded = refusal.message
    .replace(new RegExp(`^(the options of )?${game.name}: `), "")
    .replace(/\[(\d+)\]:/, (_, index) => `, entry ${Number(index) + 1}:`)
    .replace("input should", "this should")
    .replace(/\w+/g, (word) => labels.get(word) ?? (word === game.name ? game.title : word));
  showError(isAboutFile ? refusal.message : worded);
}

// `choices` are the values that the game takes now, if they are few. With one, there is nothing to offer.
function optionField({ name, value: usual, description }, choices) {
  if (choices?.length < 2) return [];
  const value = wishes.options[name] ?? usual;
  let input = element("input", { type: "text", name, value });
  if (typeof usual === "boolean") input = element("input", { type: "checkbox", name, checked: value });
  else if (choices) input = fillSelect(element("select", { name }), choices, choices.includes(value) ? value : usual);
  const caption = element("span", {}, words(name), element("small", {}, description));
  return [element("label", { className: "field" }, caption, input)];
}

function seatField(seat, players) {
  const names = players.map(({ name }) => name);
  const wanted = [wishes.seats[seat], ...(seat ? menu.preferred : []), PERSON.name];
  const select = fillSelect(element("select"), names, wanted.find((name) => names.includes(name)));
  const line = element("small");
  const describe = () => {
    const { description, cautions } = players[select.selectedIndex];
    line.replaceChildren(description, ...cautions.map((text) => element("span", { className: "caution" }, `${caution(text)}.`)));
  };
  select.onchange = () => {
    wishes.seats[seat] = select.value;
    save();
    describe();
  };
  describe();
  return element("label", { className: "field" }, element("span", {}, "Player ", seatBadge(seat), line), select);
}

// The options depend on the player count and the components, and who can play on the whole set-up.
async function offer({ withOptions }) {
  const number = ++asked;
  save();
  if (withOptions) $("#start").disabled = true;
  let lacksOptions = withOptions;
  try {
    if (withOptions) {
      const choices = await post("choices", readSetup());
      if (number !== asked) return;
      const fields = game.options.flatMap((option) => optionField(option, choices[option.name]));
      $("#options").replaceChildren(...(fields.length ? fields : [element("p", { className: "note" }, "This game has none.")]));
      lacksOptions = false;
    }
    const agents = await post("agents", readSetup());
    if (number !== asked) return;
    $("#seats").replaceChildren(...Array.from({ length: readSetup().players }, (_, seat) => seatField(seat, [PERSON, ...agents])));
  } catch (refusal) {
    if (number !== asked) return;
    if (lacksOptions) $("#seats").replaceChildren(); // so that Start asks again, and drops no option
    explain(refusal);
  }
  if (number === asked) $("#start").disabled = false;
}

// Wishes last for as long as the command line offers the same.
function chooseGame(chosen) {
  const offered = JSON.stringify([chosen, menu.preferred]);
  if (saved.wishes[chosen.name]?.offered !== offered) saved.wishes[chosen.name] = { offered, options: {}, seats: [] };
  [game, wishes, saved.game] = [chosen, saved.wishes[chosen.name], chosen.name];
  fillSelect($("#count"), game.counts, wishes.players ?? game.players);
  fillSelect($("#components"), game.components, wishes.components).parentElement.hidden = game.components.length === 1;
  $("#options").replaceChildren();
  return offer({ withOptions: true });
}

function gameCard(each) {
  const counts = [...new Set([each.counts[0], each.counts.at(-1)])].join("–");
  const onchange = () => { showError(null); return chooseGame(each); };
  return element("label", { className: "card" },
    element("input", { type: "radio", name: "game", value: each.name, checked: each === game, onchange }),
    element("strong", {}, each.title),
    element("span", {}, counts === "1" ? "1 player" : `${counts} players`),
    element("span", { className: "summary" }, each.summary),
    element("small", {}, each.credit));
}

export function showLobby(offered) {
  menu = offered;
  document.title = "Bee table";
  saved = recall(localStorage, "lobby", { wishes: {} });
  if (menu.first && saved.run !== menu.run) { // a new command line names its own game and set-up
    saved.game = menu.first;
    delete saved.wishes[menu.first];
  }
  saved.run = menu.run;
  const choosing = chooseGame(menu.games.find((each) => each.name === saved.game) ?? menu.games[0]);
  $("#games").replaceChildren(...menu.games.map(gameCard));
  showOpen(menu.open);
  return choosing;
}

$("#count").onchange = $("#components").onchange = () => {
  Object.assign(wishes, { players: $("#count").value, components: $("#components").value });
  showError(null);
  return offer({ withOptions: true });
};

$("#options").onchange = ({ target }) => {
  wishes.options[target.name] = valueOf(target);
  showError(null);
  return offer({ withOptions: $("#start").disabled });
};

$("#read-rules").onclick = () => post("rules", readSetup()).then(showRules, explain);

// A component file may have been mended since the seats were offered.
$("#setup").onsubmit = async (event) => {
  event.preventDefault();
  if (seatSelects().length !== readSetup().players) return $("#count").onchange();
  $("#start").disabled = true;
  try {
    const { key } = await post("games", { ...readSetup(), seats: seatSelects().map((select) => select.value) });
    location.hash = `game/${key}`;
  } catch (refusal) {
    explain(refusal);
    $("#start").disabled = false;
  }
};

// Requests to the server, and the notices that say when one is slow or refused.

import { $, sentence } from "./dom.js";

export const NO_ANSWER = 0;
const SLOW_MS = 1200;
let slowRequests = 0;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export function showError(message) {
  $("#error").textContent = sentence(message ?? "");
  $("#error").hidden = !message;
}

function countSlow(change) {
  slowRequests += change;
  $("#busy").hidden = slowRequests === 0;
}

async function request(path, options) {
  let isSlow = false;
  const timer = setTimeout(() => { isSlow = true; countSlow(1); }, SLOW_MS);
  try {
    const response = await fetch(`api/${path}`, options).catch(() => {
      throw new Refusal("the table does not answer. Is `bee play` still running?", NO_ANSWER);
    });
    const answer = await response.json().catch(() => ({}));
    if (response.ok) return answer;
    throw new Refusal(answer.error ?? "the table failed; the terminal says why", response.status);
  } finally {
    clearTimeout(timer);
    if (isSlow) countSlow(-1);
  }
}

export const get = (path, query = {}) => request(`${path}?${new URLSearchParams(query)}`);

export const upload = (path, file) => request(path, { method: "POST", body: file });

export const post = (path, data = {}) =>
  request(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(data) });

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  showError(event.reason.message);
});
$("#error").onclick = () => showError(null);

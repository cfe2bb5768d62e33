// What a page knows: the service's state, the salon's fixed facts, the words, and its own notes.

import { patch } from "./dom.js";
import { restingWhatChanges } from "./taps.js";

const TOAST_MS = 8000;

export const app = {
  state: null,
  salon: null,
  texts: null,
  language: "en",
  /** "live", "lost", or "refused" once the service no longer knows this device. */
  link: "lost",
  toast: null,
  /** What only this page knows, such as half-typed words. It ends with the client or the consent. */
  local: {},
  /** How this page differs from the other: see `start`. */
  page: null,
};

let toastTimer;

export function t(key, values = {}, language = app.language) {
  return app.texts[language][key].replace(/{(\w+)}/g, (_, name) => values[name]);
}

export const hasText = (key) => key in app.texts.en;

export function draw() {
  if (!app.texts) return;
  const { view, languageOf, changed } = app.page;
  if (app.state) app.language = languageOf();
  document.documentElement.lang = app.language;
  changed?.();
  restingWhatChanges(() => patch(document.getElementById("page"), view().flat().filter(Boolean)));
}

export function set(changes) {
  Object.assign(app.local, changes);
  draw();
}

export function takeState(state) {
  const before = app.state;
  const consentEnded = before?.consent === "agreed" && state?.consent !== "agreed";
  const newClient = before?.consultation !== state?.consultation;
  if (newClient || consentEnded) app.local = {};
  const turned = before?.screen.showing !== state?.screen.showing;
  if (turned) delete app.local.dialog;
  const cameBack = state?.seated && !before?.seated;
  if (newClient || cameBack || (turned && state?.screen.showing === "notice")) app.toast = null;
  app.state = state;
  draw();
}

export function showToast(key, values) {
  clearTimeout(toastTimer);
  app.toast = { key, values };
  toastTimer = setTimeout(() => {
    app.toast = null;
    draw();
  }, TOAST_MS);
  draw();
}

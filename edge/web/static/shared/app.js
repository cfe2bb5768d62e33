// The link to the service: its state, the salon's fixed facts, the words, and requests.

import { patch } from "./dom.js";

export const LANGUAGES = {
  en: "English",
  it: "Italiano",
  de: "Deutsch",
  fr: "Français",
  es: "Español",
};
const SILENCE_MS = 5000;
const RETRY_MS = 500;
const REQUEST_MS = 25000;
const TOAST_MS = 8000;

export const app = {
  /** Null while the service is out of reach, so that nothing of a client stays on screen. */
  state: null,
  salon: null,
  language: "en",
  lockedOut: false,
  toast: null,
  /** What only this page knows, such as the open tab. It ends with the session or the consent. */
  local: {},
};

let texts = null;
let draw = () => {};
let toastTimer;

export function t(key, values = {}, language = app.language) {
  return texts[language][key].replace(/{(\w+)}/g, (_, name) => values[name]);
}

export const hasText = (key) => key in texts.en;

export function set(changes) {
  Object.assign(app.local, changes);
  draw();
}

/** The reply, or null after telling the user why not. `quiet` lists refusals that need no words. */
export async function send(method, path, body, quiet = []) {
  let reply = { error: "offline" };
  try {
    const signal = AbortSignal.timeout(REQUEST_MS);
    const response = await fetch(path, { method, signal, body: body && JSON.stringify(body) });
    reply = await response.json();
    if (response.ok) return reply;
  } catch {
    // The toast below says so.
  }
  if (!quiet.includes(reply.error)) {
    showToast(hasText(`error.${reply.error}`) ? `error.${reply.error}` : "error.other");
  }
  return null;
}

/** For sliders: one request at a time, and the last value always arrives. */
export function latestOnly(request) {
  let waiting = null;
  let busy = false;
  return async (value) => {
    waiting = { value };
    if (busy) return;
    for (busy = true; waiting; ) {
      const next = waiting;
      waiting = null;
      await request(next.value);
    }
    busy = false;
  };
}

export const turnScreen = (changes) => send("PATCH", "/api/screen", changes);
export const invite = () => turnScreen({ invited: true, retake: null });

export function openSocket(path) {
  return new WebSocket(`${location.origin.replace("http", "ws")}${path}`);
}

export async function start({ view, languageOf, changed = () => {} }) {
  history.replaceState(null, "", "/"); // The key has become a cookie.
  draw = () => {
    if (!texts) return;
    if (app.state) app.language = languageOf();
    document.documentElement.lang = app.language;
    changed();
    patch(document.getElementById("page"), view().flat().filter(Boolean));
  };
  for (;;) {
    await follow().catch(() => {});
    Object.assign(app, { state: null, local: {} });
    draw();
    await new Promise((resume) => setTimeout(resume, app.lockedOut ? 10 * RETRY_MS : RETRY_MS));
  }
}

async function loadTexts() {
  const load = async (code) => [code, await (await fetch(`/static/texts/${code}.json`)).json()];
  return Object.fromEntries(await Promise.all(Object.keys(LANGUAGES).map(load)));
}

/** Resolves when the link is lost. */
async function follow() {
  texts ??= await loadTexts();
  const response = await fetch("/api/salon", { signal: AbortSignal.timeout(SILENCE_MS) });
  app.lockedOut = response.status === 401;
  if (!response.ok) return;
  app.salon = await response.json();
  const socket = openSocket("/ws/state");
  await new Promise((lost) => {
    let silence = setTimeout(lost, SILENCE_MS);
    let last;
    socket.onclose = lost;
    socket.onmessage = ({ data }) => {
      clearTimeout(silence);
      silence = setTimeout(lost, SILENCE_MS);
      if (data === last) return;
      last = data;
      take(JSON.parse(data));
    };
  });
  socket.onmessage = null;
  socket.close();
}

function take(state) {
  const before = app.state;
  app.state = state;
  const consentEnded = before?.consent === "agreed" && state.consent !== "agreed";
  if (before?.session !== state.session) Object.assign(app, { local: {}, toast: null });
  else if (consentEnded) {
    app.local = {};
    if (!state.screen.invited) showToast("withdrawn");
  }
  draw();
}

function showToast(key) {
  clearTimeout(toastTimer);
  app.toast = key;
  toastTimer = setTimeout(() => {
    app.toast = null;
    draw();
  }, TOAST_MS);
  draw();
}

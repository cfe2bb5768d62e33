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
const TOAST_MS = 6000;

export const app = {
  /** Null while the service is out of reach, so that nothing of a client stays on screen. */
  state: null,
  salon: null,
  language: "en",
  lockedOut: false,
  toast: null,
  /** What only this page knows, such as the open tab. It is forgotten with the chair session. */
  local: {},
};

let texts = {};
let draw = () => {};
let toastTimer;

export function t(key, values = {}) {
  return texts[app.language][key].replace(/{(\w+)}/g, (_, name) => values[name]);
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
    const response = await fetch(path, { method, body: body && JSON.stringify(body) });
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

export function openSocket(path) {
  return new WebSocket(`${location.origin.replace("http", "ws")}${path}`);
}

export async function start({ view, languageOf, changed = () => {} }) {
  history.replaceState(null, "", "/"); // The key has become a cookie.
  const load = async (code) => [code, await (await fetch(`/static/texts/${code}.json`)).json()];
  texts = Object.fromEntries(await Promise.all(Object.keys(LANGUAGES).map(load)));
  draw = () => {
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

/** Resolves when the link is lost. */
async function follow() {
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
      const state = JSON.parse(data);
      if (app.state?.session !== state.session) app.local = {};
      app.state = state;
      draw();
    };
  });
  socket.onmessage = null;
  socket.close();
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

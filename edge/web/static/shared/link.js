// The link to the service: following its state, and sending it commands.

import { app, draw, hasText, showToast, takeState } from "./app.js";

const SILENCE_MS = 5000;
const POLL_MS = 400;
const RETRY_MS = 500;
const REFUSED_RETRY_MS = 5000;
const REQUEST_MS = 25000;

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
let lastState;
let pushing = false;

/**
 * `page` has `view`, `languageOf` and optionally `changed`. With `needsKeyboard`, text fields
 * bring their own. With `isRemote`, the page keeps its state while the link is lost, and polls
 * where it can have no WebSocket. The mirror does neither: it must never show a stale client, and
 * its socket is how the service knows that it is open.
 */
export async function start(page) {
  history.replaceState(null, "", "/"); // The key has become a cookie.
  app.page = page;
  for (;;) {
    const refused = await follow().catch((error) => error.status === 401);
    [app.link, lastState] = [refused ? "refused" : "lost", null];
    if (page.isRemote && !refused) draw();
    else takeState(null);
    await pause(refused ? REFUSED_RETRY_MS : RETRY_MS);
  }
}

export function openSocket(path) {
  return new WebSocket(`${location.origin.replace("http", "ws")}${path}`);
}

/** The reply, or null after telling the user why not. `handled` may deal with a refusal itself. */
export async function send(method, path, body, handled = () => false) {
  let reply = { error: "offline" };
  try {
    const signal = AbortSignal.timeout(REQUEST_MS);
    const response = await fetch(path, { method, signal, body: body && JSON.stringify(body) });
    reply = await response.json();
    if (response.ok) return reply;
  } catch {
    // The toast below says so.
  }
  if (!handled(reply)) {
    showToast(hasText(`error.${reply.error}`) ? `error.${reply.error}` : "error.other", reply);
  }
  return null;
}

async function get(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(SILENCE_MS) });
  if (!response.ok) throw Object.assign(new Error(path), { status: response.status });
  return response.text();
}

function receive(text) {
  if (text === lastState) return;
  [app.link, lastState] = ["live", text];
  takeState(JSON.parse(text));
}

/** Returns or throws once the link is lost. */
async function follow() {
  app.salon = JSON.parse(await get("/api/salon"));
  const load = async (code) => [code, JSON.parse(await get(`/static/texts/${code}.json`))];
  app.texts ??= Object.fromEntries(await Promise.all(Object.keys(app.salon.languages).map(load)));
  if (!app.page.isRemote) return followSocket();
  const giveUp = new AbortController();
  followSocket(giveUp.signal).catch(() => {});
  try {
    for (; ; await pause(POLL_MS)) {
      const text = !pushing && (await get("/api/state"));
      if (text && !pushing) receive(text);
    }
  } finally {
    giveUp.abort();
  }
}

async function followSocket(signal) {
  const socket = openSocket("/ws/state");
  await new Promise((lost) => {
    let silence = setTimeout(lost, SILENCE_MS);
    signal?.addEventListener("abort", lost);
    socket.onclose = lost;
    socket.onmessage = ({ data }) => {
      clearTimeout(silence);
      silence = setTimeout(lost, SILENCE_MS);
      pushing = true;
      receive(data);
    };
  });
  pushing = false;
  socket.onmessage = null;
  socket.close();
}

// The live picture.

import { app, draw } from "../shared/app.js";
import { openSocket } from "../shared/link.js";
import { decode } from "./stills.js";

const FROZEN_MS = 1000;
const RETRY_MS = 300;
const COMMENT_AT = 24;

let socket = null;
let wanted = false;
let frozenTimer;
/** What this page shows of the picture's width, in shares. It is less if others watch too. */
export let part = { left: 0, width: 1 };

const canvases = () => [...document.querySelectorAll("canvas.reflection")];

export function watchFrames(watch) {
  wanted = watch;
  if (wanted && !socket) connect();
  if (!wanted && socket) {
    socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
    clear();
  }
}

function connect() {
  const mine = openSocket("/ws/frames");
  socket = mine;
  let pixels; // Reused for each frame, and gone with the socket.
  let area;
  const ask = () => {
    const now = pictureArea();
    if (now !== area) mine.send(`area ${now}`);
    area = now;
    mine.send("ready");
  };
  mine.binaryType = "arraybuffer";
  mine.onopen = ask;
  mine.onmessage = async ({ data }) => {
    try {
      pixels = await decode(data, pixels);
      if (socket === mine) paint(pixels, commentOf(data), area);
    } catch {
      clear();
    }
    if (mine.readyState === WebSocket.OPEN) ask();
  };
  mine.onclose = () => {
    socket = null;
    clear();
    setTimeout(() => watchFrames(wanted), RETRY_MS);
  };
}

/** The screen's size, and the middle of what the controls leave free, as in "1024x768@330". */
function pictureArea() {
  const [width, height] = [Math.max(innerWidth, 2), Math.max(innerHeight, 2)];
  const free = document.querySelector(".stage .free")?.getBoundingClientRect();
  const middle = Math.round(free?.width ? free.left + free.width / 2 : width / 2);
  return `${width}x${height}@${Math.min(middle, width - 1)}`;
}

/** The worker's note in the JPEG's comment, such as "panels=4". */
function commentOf(jpeg) {
  const length = new DataView(jpeg).getUint16(COMMENT_AT - 2) - 2;
  const text = new TextDecoder().decode(new Uint8Array(jpeg, COMMENT_AT, length));
  return new URLSearchParams(text.replaceAll(" ", "&"));
}

function paint(image, comment, area) {
  const targets = canvases();
  if (Number(comment.get("panels")) !== targets.length) return; // The layout is just changing.
  const firstPanel = [0, 0, image.width / targets.length, image.height];
  const [left, top, width, height] = comment.get(area)?.split(",").map(Number) ?? firstPanel;
  targets.forEach((canvas, index) => {
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    canvas.getContext("2d", { alpha: false }).putImageData(image, -left - index * width, -top);
  });
  const before = part;
  part = { left: left / image.width, width: width / image.width };
  const moved = part.left !== before.left || part.width !== before.width;
  if (moved && app.state.comparison.mode === "split") draw();
  targets[0].dispatchEvent(new CustomEvent("painted", { bubbles: true, detail: comment }));
  clearTimeout(frozenTimer);
  frozenTimer = setTimeout(clear, FROZEN_MS);
}

/** A frozen face is worse than none. */
function clear() {
  for (const canvas of canvases()) canvas.width = 1;
}

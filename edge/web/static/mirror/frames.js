// The live picture.

import { draw } from "../shared/app.js";
import { openSocket } from "../shared/link.js";
import { decode } from "./stills.js";

const FROZEN_MS = 1000;
const RETRY_MS = 300;
const COMMENT_AT = 24;

let socket = null;
let wanted = false;
let frozenTimer;
/** A frame's width, as a share of its height. */
export let frameShape = 0;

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
  mine.binaryType = "arraybuffer";
  mine.onopen = () => mine.send("ready");
  mine.onmessage = async ({ data }) => {
    try {
      pixels = await decode(data, pixels);
      if (socket === mine) paint(pixels, commentOf(data));
    } catch {
      clear();
    }
    if (mine.readyState === WebSocket.OPEN) mine.send("ready");
  };
  mine.onclose = () => {
    socket = null;
    clear();
    setTimeout(() => watchFrames(wanted), RETRY_MS);
  };
}

/** The worker's note in the JPEG's comment, such as "panels=4". */
function commentOf(jpeg) {
  const length = new DataView(jpeg).getUint16(COMMENT_AT - 2) - 2;
  const text = new TextDecoder().decode(new Uint8Array(jpeg, COMMENT_AT, length));
  return new URLSearchParams(text.replaceAll(" ", "&"));
}

function paint(image, comment) {
  const targets = canvases();
  if (Number(comment.get("panels")) !== targets.length) return; // The layout is just changing.
  const [width, height] = [image.width / targets.length, image.height];
  targets.forEach((canvas, index) => {
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      frameShape = width / height;
      draw();
    }
    canvas.getContext("2d", { alpha: false }).putImageData(image, -index * width, 0);
  });
  targets[0].dispatchEvent(new CustomEvent("painted", { bubbles: true, detail: comment }));
  clearTimeout(frozenTimer);
  frozenTimer = setTimeout(clear, FROZEN_MS);
}

/** A frozen face is worse than none. */
function clear() {
  for (const canvas of canvases()) canvas.width = 1;
}

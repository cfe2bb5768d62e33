// Pictures go from an ArrayBuffer onto a canvas, which is emptied as it leaves the page. Chromium
// may page a Blob to disk, and it keeps an <img> in its memory cache, whatever the headers say.

import { h } from "../shared/dom.js";

const RETRY_MS = 1000;
const PAUSED = 409; // The chair is empty, and the state that says so is on its way.

/**
 * The picture's pixels, in `spare` if that is the right size. Drawing the decoded frame itself
 * would cost more, and leave hundreds of past frames in Chromium's shared memory.
 */
export async function decode(jpeg, spare) {
  const decoder = new ImageDecoder({ data: jpeg, type: "image/jpeg" });
  let image;
  try {
    ({ image } = await decoder.decode());
    const { width, height } = image.visibleRect;
    const pixels =
      spare?.width === width && spare.height === height ? spare : new ImageData(width, height);
    await image.copyTo(pixels.data, { format: "RGBA" });
    return pixels;
  } finally {
    image?.close();
    decoder.close();
  }
}

/**
 * The last picture stays until the next one is there. A failed one is tried again.
 * `options` may hold the callbacks `drawn` and `failed`, and a `width` to shrink it to.
 */
export function still(url, name, { key, ...options } = {}) {
  const updated = async (canvas) => {
    if (canvas.ariaBusy || canvas.dataset.drawn === url) return;
    canvas.ariaBusy = true;
    await follow(canvas, options);
    canvas.ariaBusy = null;
  };
  const label = name ? { role: "img", "aria-label": name } : { "aria-hidden": true };
  return h("canvas.still", { key, "data-wanted": url, updated, ...label });
}

async function follow(canvas, { drawn, failed, width }) {
  const { dataset } = canvas;
  while (canvas.isConnected && dataset.drawn !== dataset.wanted) {
    const url = dataset.wanted;
    let response;
    try {
      response = await fetch(url);
      const pixels = await decode(await response.arrayBuffer());
      const smaller =
        width && (await createImageBitmap(pixels, { resizeWidth: width, resizeQuality: "high" }));
      if (canvas.isConnected) paint(canvas, smaller || pixels);
      smaller?.close();
      if (!canvas.isConnected) return;
      dataset.drawn = url;
      drawn?.();
    } catch {
      if (canvas.isConnected && response?.status !== PAUSED) failed?.();
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

function paint(canvas, picture) {
  Object.assign(canvas, { width: picture.width, height: picture.height });
  const pen = canvas.getContext("2d");
  if (picture instanceof ImageData) pen.putImageData(picture, 0, 0);
  else pen.drawImage(picture, 0, 0);
}

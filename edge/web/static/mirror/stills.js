// Pictures go from an ArrayBuffer onto a canvas, which is emptied as it leaves the page. Chromium
// may page a Blob to disk, and it keeps an <img> in its memory cache, whatever the headers say.

import { h } from "../shared/dom.js";

const RETRY_MS = 2000;

/** Lends the decoded frame to `use`, and then frees it. */
export async function withDecoded(jpeg, use) {
  const decoder = new ImageDecoder({ data: jpeg, type: "image/jpeg" });
  let image;
  try {
    ({ image } = await decoder.decode());
    use(image);
  } finally {
    image?.close();
    decoder.close();
  }
}

/** The last picture stays until the next one is there. A failed one is tried again. */
export function still(url, name, { scale = 1, drawn, failed, key } = {}) {
  const updated = async (canvas) => {
    if (canvas.ariaBusy || canvas.dataset.drawn === url) return;
    canvas.ariaBusy = true;
    await follow(canvas, { scale, drawn, failed });
    canvas.ariaBusy = null;
  };
  const label = name ? { role: "img", "aria-label": name } : { "aria-hidden": true };
  return h("canvas.still", { key, "data-wanted": url, updated, ...label });
}

async function follow(canvas, { scale, drawn, failed }) {
  const { dataset } = canvas;
  while (canvas.isConnected && dataset.drawn !== dataset.wanted) {
    const url = dataset.wanted;
    try {
      const response = await fetch(url);
      await withDecoded(await response.arrayBuffer(), (image) => {
        if (!canvas.isConnected) return;
        canvas.width = scale * image.displayWidth;
        canvas.height = scale * image.displayHeight;
        canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
        dataset.drawn = url;
        drawn?.();
      });
    } catch {
      if (canvas.isConnected) failed?.();
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

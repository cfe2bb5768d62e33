// The client's reflection: whole, split into before and after, or in panels.

import { app, set, t } from "../shared/app.js";
import { h } from "../shared/dom.js";
import { lookDetail, lookName, setComparison } from "../shared/looks.js";

const KEY_STEP = 0.03;

export function reflection() {
  const { camera, comparison } = app.state;
  const captions = panelCaptions();
  const panel = (caption) =>
    h(
      "figure",
      null,
      h("canvas.reflection", { width: 1, role: "img", "aria-label": t("reflection") }),
      caption && h("figcaption", null, caption),
    );
  return h(
    "div.stage",
    { "data-panels": captions.length },
    captions.map(panel),
    camera !== "live" && h("p.message", { role: "status" }, t(`camera.${camera}`)),
    camera === "live" && comparison.mode === "split" && splitter(comparison.split),
  );
}

function panelCaptions() {
  const { comparison, compared } = app.state;
  if (comparison.mode === "without-bleach") return [t("panel.wished"), t("panel.likely")];
  if (comparison.mode !== "favourites") return [null];
  return compared.map((look) => [lookName(look), lookDetail(look)].filter(Boolean).join(" · "));
}

/** How wide the frame is drawn, in screen widths. It covers the screen, so its sides may be cut. */
function overhang() {
  const canvas = document.querySelector("canvas.reflection");
  return canvas ? Math.max(1, ((canvas.width / canvas.height) * innerHeight) / innerWidth) : 1;
}

function splitter(split) {
  const place = app.local.dragged ?? 0.5 + (split - 0.5) * overhang();
  const moveTo = (to) => {
    const within = Math.min(Math.max(to, 0.03), 0.97);
    setComparison({ mode: "split", split: 0.5 + (within - 0.5) / overhang() });
    return within;
  };
  return h(
    "div.splitter",
    {
      role: "slider",
      tabindex: 0,
      "aria-label": t("compare.split"),
      "aria-valuenow": Math.round(100 * place),
      "--place": place,
      onpointerdown: (event) => event.currentTarget.setPointerCapture(event.pointerId),
      onpointermove: (event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) {
          set({ dragged: moveTo(event.clientX / innerWidth) });
        }
      },
      onlostpointercapture: () => set({ dragged: null }),
      onkeydown: ({ key }) =>
        moveTo(place + KEY_STEP * ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)),
      // A tap beside the handle moves it too, for those who cannot drag.
      created: (handle) => {
        handle.parentNode.onclick = ({ clientX, target }) => {
          if (handle.isConnected && !handle.contains(target)) moveTo(clientX / innerWidth);
        };
      },
    },
    h("span.before", null, t("before")),
    h("span.handle"),
    h("span.after", null, t("after")),
  );
}

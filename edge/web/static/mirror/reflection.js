// The client's reflection: whole, split into before and after, or in panels.

import { app, set, t } from "../shared/app.js";
import { h } from "../shared/dom.js";
import { lookDetail, lookName, setComparison } from "../shared/looks.js";

const KEY_STEPS = { ArrowLeft: -0.03, ArrowRight: 0.03 };
const EDGE = 0.04;

export function reflection() {
  const { camera, comparison, demo } = app.state;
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
    demo && h("p.badge", null, t("demo")),
    // The style sheet shows this only while there is no picture.
    h("p.message", { role: "status" }, t(`camera.${camera === "live" ? "recovering" : camera}`)),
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
const overhang = () => Math.max(1, ((app.local.frameShape ?? 0) * innerHeight) / innerWidth);

/** The handle must not get lost beyond the screen's edge, or under a panel at its side. */
function inReach(place) {
  const panel = document.querySelector(".panel")?.offsetLeft / innerWidth;
  return Math.min(Math.max(place, EDGE), (panel > 0.5 ? panel : 1) - EDGE);
}

function splitter(split) {
  const place = app.local.dragged ?? Math.min(Math.max(0.5 + (split - 0.5) * overhang(), 0), 1);
  const moveTo = (to) => {
    const within = inReach(to);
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
      onkeydown: ({ key }) => key in KEY_STEPS && moveTo(place + KEY_STEPS[key]),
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

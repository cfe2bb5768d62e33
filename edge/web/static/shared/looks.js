// Naming and changing the look.

import { app, latestOnly, send, t } from "./app.js";

export const TECHNIQUES = [
  "all-over",
  "root-shadow",
  "ombre",
  "balayage",
  "highlights",
  "face-framing",
  "gloss",
];
export const LEVELS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

export const takesSecond = (look) => !["all-over", "gloss"].includes(look.technique);
export const isOwnColour = (look) => !look.shade && !takesSecond(look);
export const sameLook = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const shadeName = (shade) => shade.names[app.language];

/** The built-in vivids' codes are English words, which would only repeat their names. */
export const shownCode = (shade) =>
  app.salon.built_in && !/\d/.test(shade.code) ? "" : shade.code;

export function lookName(look) {
  const shade = app.state.shades[look.shade];
  return shade ? shadeName(shade) : t("own_colour");
}

export function lookDetail(look) {
  const [shade, second] = [look.shade, look.second].map((code) => app.state.shades[code]);
  const technique = look.technique !== "all-over" && t(`technique.${look.technique}`);
  return [shade && shownCode(shade), technique, second && shadeName(second)]
    .filter(Boolean)
    .join(" · ");
}

// Two quick taps must add up, though the first has not come back in the state yet.
let pending = null;
const putLook = latestOnly(async (look) => {
  const state = await send("PUT", "/api/look", look);
  if (pending !== look) return;
  pending = null;
  if (state && app.state) Object.assign(app.state, { look: state.look, shades: state.shades });
});

export function changeLook(changes) {
  pending = { ...(pending ?? app.state.look), ...changes };
  putLook(pending);
}

export const setComparison = latestOnly((comparison) => send("PUT", "/api/comparison", comparison));

export function toggleComparison(mode) {
  setComparison({ mode: app.state.comparison.mode === mode ? "off" : mode });
}

// The colour consultation, the same on the mirror and on the remote.

import { app, send, set, t } from "./app.js";
import { h } from "./dom.js";
import {
  changeLook,
  isOwnColour,
  LEVELS,
  lookDetail,
  lookName,
  sameLook,
  TECHNIQUES,
  takesSecond,
  toggleComparison,
} from "./looks.js";
import { shadePicker } from "./shades.js";
import { swatchButton } from "./swatch.js";
import { button, choice, field, scroller, toggle } from "./widgets.js";

const MOST_FAVOURITES = 8;
const TABS = { technique, advice, compare };

export function colourPanel() {
  const tab = app.local.tab ?? "shade";
  const tabs = ["shade", ...Object.keys(TABS)].map((name) => [name, t(`tab.${name}`)]);
  return [
    heading(),
    choice(t("colour"), tabs, tab, (tab) => set({ tab }), "tabs"),
    h("div.tab", { key: tab }, tab === "shade" ? shadePicker() : scroller(tab, TABS[tab]())),
  ];
}

function heading() {
  const { look, favourites, advice } = app.state;
  const others = favourites.filter((favourite) => !sameLook(favourite, look));
  const kept = others.length < favourites.length;
  const keep = () =>
    send("PUT", "/api/favourites", kept ? others : [...others, look].slice(-MOST_FAVOURITES));
  const detail = [lookDetail(look), advice && t(`process.${advice.process}`)]
    .filter(Boolean)
    .join(" · ");
  return h(
    "div.look",
    null,
    h(
      "div",
      { "aria-live": "polite" },
      h("h2", null, lookName(look)),
      h("p", null, detail || t("pick_a_shade")),
    ),
    toggle(h("span.heart"), kept, keep, {
      class: "round",
      "aria-label": t("favourite"),
      disabled: isOwnColour(look),
    }),
  );
}

function technique() {
  const { look } = app.state;
  const options = TECHNIQUES.map((name) => [name, t(`technique.${name}`)]);
  const slide = ({ target }) => changeLook({ intensity: target.value / 100 });
  const value = Math.round(100 * look.intensity);
  const pickSecond = () => set({ tab: "shade", target: "second" });
  return [
    choice(t("tab.technique"), options, look.technique, (technique) => changeLook({ technique })),
    h(
      "div.row",
      null,
      h("p", null, t(`about.${look.technique}`)),
      takesSecond(look) && button(t("pick_second"), pickSecond),
    ),
    h(
      "label.field",
      null,
      h("span.label", null, t("intensity")),
      h("input", { type: "range", min: 10, max: 100, step: 5, value, oninput: slide }),
    ),
  ];
}

function advice() {
  const { advice, comparison, hair } = app.state;
  const { level, dyed, grey } = hair;
  const correct = (changes) => send("PUT", "/api/hair", { level, dyed, grey, ...changes });
  const lines = advice
    ? [
        t(`advice.${advice.process}`),
        advice.earlier_dye && t("advice.earlier_dye"),
        advice.warmth && t("advice.warmth", { warmth: t(`warmth.${advice.warmth}`) }),
        advice.poor_grey_cover && t("advice.grey"),
      ]
    : [t(hair.estimate ? "advice.none" : "advice.no_level")];
  const name = t(level ? "starting_level" : "starting_level.estimated");
  const levels = LEVELS.map((each) => [each, each]);
  return [
    h(
      "div.row",
      null,
      h("p", { "aria-live": "polite" }, lines.filter(Boolean).join(" ")),
      advice?.process === "bleach" &&
        toggle(t("without_bleach"), comparison.mode === "without-bleach", () =>
          toggleComparison("without-bleach"),
        ),
    ),
    field(
      name,
      choice(
        name,
        levels,
        hair.estimate,
        (chosen) => correct({ level: chosen === level ? null : chosen }),
        "levels",
      ),
    ),
    h(
      "div.chips",
      null,
      toggle(t("hair.dyed"), dyed, () => correct({ dyed: !dyed })),
      toggle(t("hair.grey"), grey, () => correct({ grey: !grey })),
    ),
    h("p.hint", null, t("advice.limits")),
  ];
}

function compare() {
  const { comparison, compared, favourites, look, shades } = app.state;
  const mode = (name, props) =>
    toggle(t(`compare.${name}`), comparison.mode === name, () => toggleComparison(name), props);
  const favourite = (kept) => {
    const colours = [shades[kept.shade], shades[kept.second]].filter(Boolean);
    const label = lookDetail(kept) || lookName(kept);
    return swatchButton(colours, label, sameLook(kept, look), () => changeLook(kept));
  };
  return [
    h("div.chips", null, mode("split"), mode("favourites", { disabled: compared.length < 2 })),
    favourites.length
      ? h("div.swatches.wide", null, favourites.map(favourite))
      : h("p.hint", null, t("no_favourites")),
  ];
}

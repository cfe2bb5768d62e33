// Browsing the catalogue by family and level, and composing a code.

import { app, hasText, set, t } from "./app.js";
import { h } from "./dom.js";
import { changeLook, LEVELS, shadeName, shownCode, takesSecond } from "./looks.js";
import { swatch } from "./swatch.js";
import { button, choice, field, toggle } from "./widgets.js";

const REFLECTS = [
  "natural",
  "ash",
  "iridescent",
  "gold",
  "copper",
  "mahogany",
  "red",
  "matt",
  "mocha",
];
const PAGE = 48;
// Apart from these, a family's value is a salon's own word, which is a string.
const [POPULAR, ALL, MIX] = [0, 1, 2];

export function shadePicker() {
  const { look } = app.state;
  const target = takesSecond(look) ? (app.local.target ?? "shade") : "shade";
  const family = app.local.family ?? (app.salon.popular.length ? POPULAR : ALL);
  const targets = ["shade", "second"].map((name) => [name, t(`target.${name}`)]);
  return [
    takesSecond(look) &&
      choice(t("target"), targets, target, (target) => set({ target }), "segments"),
    choice(
      t("family"),
      families(),
      family,
      (family) => set({ family, level: null, pages: 1 }),
      "strip",
    ),
    family === MIX ? mixer(target) : browser(family, target),
    app.salon.catalogue_refused && h("p.hint", null, t("catalogue_refused")),
  ];
}

const familyName = (family) => (hasText(`family.${family}`) ? t(`family.${family}`) : family);

function families() {
  const named = new Set(app.salon.shades.map((shade) => shade.family).filter(Boolean));
  return [
    app.salon.popular.length && [POPULAR, t("shades.popular")],
    [ALL, t("shades.all")],
    ...[...named].map((family) => [family, familyName(family)]),
    app.salon.built_in && [MIX, t("shades.mix")],
  ].filter(Boolean);
}

function browser(family, target) {
  const { shades, popular } = app.salon;
  const { level = null, pages = 1 } = app.local;
  const inFamily =
    family === POPULAR
      ? popular.map((code) => shades.find((shade) => shade.code === code))
      : shades.filter((shade) => family === ALL || shade.family === family);
  const byLevel = family !== POPULAR && inFamily.length > 12;
  const levels = LEVELS.filter((each) => inFamily.some((shade) => shade.level === each));
  const options = [[null, t("level.any")], ...levels.map((each) => [each, each])];
  const found = inFamily.filter((shade) => !level || shade.level === level);
  return [
    byLevel && choice(t("level"), options, level, (level) => set({ level, pages: 1 }), "strip"),
    h(
      "div.swatches",
      { role: "group", "aria-label": t("tab.shade"), key: `${family} ${level}` },
      noShade(target),
      found.slice(0, pages * PAGE).map((shade) => shadeButton(shade, target)),
      found.length > pages * PAGE &&
        button(t("shades.more"), () => set({ pages: pages + 1 }), { class: "more" }),
    ),
  ];
}

function noShade(target) {
  const label = [
    h("span.lock.none"),
    h("span", null, t(target === "shade" ? "own_short" : "automatic")),
  ];
  return toggle(label, !app.state.look[target], () => changeLook({ [target]: null }), {
    class: "swatch",
  });
}

function shadeButton(shade, target) {
  const code = shownCode(shade);
  return toggle(
    [swatch(shade), h("span", null, code || shadeName(shade))],
    app.state.look[target] === shade.code,
    () => changeLook({ [target]: shade.code }),
    { class: "swatch", key: shade.code, "aria-label": `${code} ${shadeName(shade)}`.trim() },
  );
}

function mixer(target) {
  const match = /^(\d+)(?:\.(\d)(\d)?)?$/.exec(app.state.look[target] ?? "") ?? [null, 6];
  const digits = [1, 2, 3].map((group) => Number(match[group] ?? 0));
  const mix = (place) => (digit) => {
    const [level, first, second] = digits.with(place, digit);
    changeLook({ [target]: `${level}.${first}${second}`.replace(/\.?0?0$/, "") });
  };
  const reflects = REFLECTS.map((family, digit) => [digit, `${digit} ${familyName(family)}`]);
  const row = (name, options, place) =>
    field(name, choice(name, options, digits[place], mix(place), "strip"));
  return [
    row(
      t("level"),
      LEVELS.map((level) => [level, level]),
      0,
    ),
    row(t("reflect.first"), reflects, 1),
    row(t("reflect.second"), reflects, 2),
  ];
}

// Browsing the catalogue by family and level.

import { app, hasText, set, t } from "./app.js";
import { changeLook } from "./commands.js";
import { h } from "./dom.js";
import { shadeName, takesSecond } from "./looks.js";
import { mixer } from "./mixer.js";
import { swatchButton } from "./swatch.js";
import { button, choice, scroller, toggle } from "./widgets.js";

const PAGE = 48;
const LISTS = { first, found, families, levels, mixer };

const browsing = () => app.local.browsing ?? { list: "first" };
const browse = (browsing) => set({ browsing, pages: 1 });

/** A salon's own families arrive in lower case. */
function familyName(family) {
  const key = `family.${family}`;
  return hasText(key) ? t(key) : family.replace(/^./u, (first) => first.toUpperCase());
}

export function shadePicker() {
  const { look } = app.state;
  const target = takesSecond(look) ? (app.local.target ?? "shade") : "shade";
  const targets = ["shade", "second"].map((name) => [name, t(`target.${name}`)]);
  return [
    takesSecond(look) &&
      choice(t("target"), targets, target, (target) => set({ target }), "segments"),
    filters(),
    app.salon.catalogue_refused && h("p.hint", null, t("catalogue_refused")),
    scroller(JSON.stringify(browsing()), LISTS[browsing().list](target)),
  ];
}

function filters() {
  const { built_in: builtIn, shades } = app.salon;
  const { list, family, level } = browsing();
  const plain = (name, label) => toggle(label, list === name, () => browse({ list: name }));
  const opener = (name, label, inUse) =>
    toggle(
      label,
      list === name || (list === "found" && inUse),
      () => browse({ list: name, family, level }),
      { class: "opens" },
    );
  return h(
    "div.filters",
    null,
    plain("first", t(builtIn ? "shades.popular" : "shades.all")),
    shades.some((shade) => shade.family) &&
      opener("families", family ? familyName(family) : t("family"), !level || Boolean(family)),
    opener("levels", `${t("level")} ${level ?? ""}`.trim(), Boolean(level)),
    app.salon.mix && plain("mixer", t("shades.mix")),
  );
}

function matching({ family, level }) {
  return app.salon.shades.filter(
    (shade) => (!family || shade.family === family) && (!level || shade.level === level),
  );
}

function first(target) {
  const { built_in: builtIn, popular, shades } = app.salon;
  const withCode = (code) => shades.find((shade) => shade.code === code);
  return shadeGrid(builtIn ? popular.map(withCode) : shades, target);
}

function found(target) {
  return shadeGrid(matching(browsing()), target);
}

function families() {
  const { level } = browsing();
  const named = new Set(app.salon.shades.map((shade) => shade.family).filter(Boolean));
  return groupGrid(
    { level },
    [...named].map((family) => [{ family, level }, familyName(family)]),
  );
}

function levels() {
  const { family } = browsing();
  return groupGrid(
    { family },
    app.salon.levels.map((level) => [{ family, level }, `${t("level")} ${level}`]),
  );
}

/** Each group is a [filter, label] pair, and shows as one of its shades. */
function groupGrid(all, groups) {
  const tile = (filter, label, samples) =>
    swatchButton(samples, label, null, () => browse({ list: "found", ...filter }));
  const every = matching(all);
  const group = ([filter, label]) => {
    const shades = matching(filter);
    const sample = shades[filter.level ? 0 : Math.floor(shades.length / 2)];
    return sample && tile(filter, label, [sample]);
  };
  return h(
    "div.swatches.wide",
    null,
    tile(all, t("shades.all"), [every[0], every.at(-1)]),
    groups.map(group),
  );
}

function shadeGrid(shades, target) {
  const { pages = 1 } = app.local;
  const option = (shade, label, props) => {
    const code = shade?.code ?? null;
    const choose = () => changeLook({ [target]: code });
    return swatchButton(
      shade ? [shade] : [],
      label,
      app.state.look[target] === code,
      choose,
      props,
    );
  };
  const named = (shade) => {
    const [code, name] = [shade.label, shadeName(shade)];
    return option(shade, code || name, { key: shade.code, "aria-label": `${code} ${name}`.trim() });
  };
  return [
    h(
      "div.swatches",
      { role: "group", "aria-label": t("tab.shade") },
      option(null, t(target === "shade" ? "own_short" : "automatic")),
      shades.slice(0, pages * PAGE).map(named),
    ),
    shades.length > pages * PAGE && button(t("shades.more"), () => set({ pages: pages + 1 })),
  ];
}

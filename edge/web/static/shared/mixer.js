// Composing a code from a level and two reflects.

import { app, t } from "./app.js";
import { h } from "./dom.js";
import { changeLook, LEVELS } from "./looks.js";
import { button, field } from "./widgets.js";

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
const FIRST_LEVEL = 6;

export function mixer(target) {
  const match = /^(\d+)(?:\.(\d)(\d)?)?$/.exec(app.state.look[target] ?? "") ?? [null, FIRST_LEVEL];
  const digits = [1, 2, 3].map((group) => Number(match[group] ?? 0));
  const mix = (place, digit) => {
    const [level, first, second] = digits.with(place, digit);
    changeLook({ [target]: `${level}.${first}${second}`.replace(/\.?0?0$/, "") });
  };
  const stepper = (place, name, choices, shown) => {
    const step = (sign, by) =>
      button(sign, () => mix(place, digits[place] + by), {
        class: "round",
        "aria-label": `${name} ${sign}`,
        disabled: !choices.includes(digits[place] + by),
      });
    return field(name, h("div.stepper", null, step("−", -1), h("p", null, shown), step("+", 1)));
  };
  const reflect = (place, name) =>
    stepper(
      place,
      name,
      [...REFLECTS.keys()],
      `${digits[place]} ${t(`family.${REFLECTS[digits[place]] ?? "natural"}`)}`,
    );
  return h(
    "div.mixer",
    null,
    stepper(0, t("level"), LEVELS, digits[0]),
    reflect(1, t("reflect.first")),
    reflect(2, t("reflect.second")),
  );
}

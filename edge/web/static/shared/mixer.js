// Composing a code from a level and two reflects.

import { app, t } from "./app.js";
import { stepLook } from "./commands.js";
import { h } from "./dom.js";
import { button, field } from "./widgets.js";

const FIRST_DIGITS = [6, 0, 0];

export function mixer(target) {
  const { codes, reflects } = app.salon.mix;
  const digitsIn = ({ shades, look }) => shades[look[target]]?.digits ?? FIRST_DIGITS;
  const digits = digitsIn(app.state);
  const stepper = (place, name, shown) => {
    const step = (sign, by) => {
      const changesFor = (state) => {
        const from = digitsIn(state);
        const [level, first, second] = from.with(place, from[place] + by);
        const code = codes[level]?.[first]?.[second];
        return code && { [target]: code };
      };
      return button(sign, () => stepLook(changesFor), {
        class: "round",
        "aria-label": `${name} ${sign}`,
        "data-repeatable": true,
        disabled: !changesFor(app.state),
      });
    };
    return field(name, h("div.stepper", null, step("−", -1), h("p", null, shown), step("+", 1)));
  };
  const reflect = (place, name) =>
    stepper(place, name, `${digits[place]} ${t(`family.${reflects[digits[place]]}`)}`);
  return h(
    "div.mixer",
    null,
    stepper(0, t("level"), digits[0]),
    reflect(1, t("reflect.first")),
    reflect(2, t("reflect.second")),
  );
}

import { app, LANGUAGES, t, turnScreen } from "./app.js";
import { h } from "./dom.js";

export function button(label, onclick, props = {}) {
  return h("button", { type: "button", onclick, ...props }, label);
}

export function toggle(label, pressed, onclick, props = {}) {
  return button(label, onclick, { "aria-pressed": pressed, ...props });
}

/** A row of buttons, of which one is chosen. `options` holds [value, label] pairs. */
export function choice(name, options, chosen, choose, kind = "chips") {
  return h(
    `div.${kind}`,
    { role: "group", "aria-label": name, key: name },
    options.map(([value, label]) => toggle(label, value === chosen, () => choose(value))),
  );
}

export function field(name, ...content) {
  return h("div.field", { key: name }, h("p.label", null, name), content);
}

/** A box that scrolls down, and shows an arrow while there is more below. */
export function scroller(key, ...content) {
  return h("div.scroller", { key }, content);
}

export function languageChoice(chosen = () => {}) {
  const options = Object.entries(LANGUAGES).map(([lang, name]) => [
    lang,
    h("span", { lang }, name),
  ]);
  const choose = (language) => turnScreen({ language }).then(chosen);
  return choice(t("language"), options, app.state.screen.language, choose, "languages");
}

export function detailsToggle() {
  const { details } = app.state.screen;
  return toggle(t("notice.details"), details, () => turnScreen({ details: !details }));
}

export function toast() {
  return h("div.toast", { role: "alert" }, app.toast && h("p", null, t(app.toast)));
}

export function disconnected(lockedOutText) {
  const text = t(app.lockedOut ? lockedOutText : "reconnecting");
  return h(
    "section.cover",
    null,
    h("div.mark"),
    h("div", { role: "status" }, h("h1.message", null, text)),
  );
}

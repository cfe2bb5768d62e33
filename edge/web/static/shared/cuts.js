// Picking cuts and deciding on requests, the same on the mirror and on the remote.

import { app, send, set, t, turnScreen } from "./app.js";
import { h } from "./dom.js";
import { button, choice, scroller, toggle } from "./widgets.js";

const MOST_SHOWN = 3;

export const cutName = (id) => app.salon.cuts.find((cut) => cut.id === id).names[app.language];
export const drawing = (id) => h("span.drawing", { "--drawing": `url(/static/cuts/${id}.svg)` });

export function cutPicker() {
  const { cuts } = app.salon;
  const group = app.local.group ?? cuts[0].group;
  const groups = [...new Set(cuts.map((cut) => cut.group))].map((name) => [
    name,
    t(`group.${name}`),
  ]);
  const ask = async (cut) => {
    if (await send("POST", "/api/previews", { cut, words: app.local.words ?? "" }))
      set({ words: "" });
  };
  const cutButton = ({ id }) =>
    button([drawing(id), h("span", null, cutName(id))], () => ask(id), { class: "cut", key: id });
  return [
    choice(t("group"), groups, group, (group) => set({ group }), "filters"),
    scroller(group, h("div.cuts", null, cuts.filter((cut) => cut.group === group).map(cutButton))),
    textField(t("words"), app.local.words, (words) => set({ words })),
  ];
}

export function statusOf(preview) {
  if (preview.status === "failed") return t(`failure.${preview.failure}`);
  if (preview.status === "rejected") return t("status.rejected", { reason: preview.stamp.reason });
  return t(`status.${preview.status}`);
}

export function shownPreviews() {
  const { previews, screen } = app.state;
  const shown = previews.filter((preview) => screen.shown.includes(preview.id));
  return shown.length ? shown : previews.slice(-1);
}

/** A button that puts a result beside the portrait, or takes it away. */
export function showToggle(preview, label, props) {
  const shown = shownPreviews().map(({ id }) => id);
  const isShown = shown.includes(preview.id);
  const next = isShown
    ? shown.filter((id) => id !== preview.id)
    : [...shown, preview.id].slice(-MOST_SHOWN);
  return toggle(label, isShown, () => turnScreen({ topic: "cuts", shown: next }), props);
}

export function decisionForm(preview, decide) {
  const key = `decision ${preview.id}`;
  const form = { cut: preview.cut, words: preview.words, reason: "", ...app.local[key] };
  const change = (changes) => set({ [key]: { ...form, ...changes } });
  const { cut, words, reason, mode } = form;
  const back = button(t("back"), () => change({ mode: null }));
  const confirm = (label, decision, disabled) =>
    button(t(label), () => decide(decision), { class: "primary", disabled });
  if (mode === "reject") {
    // In the language of the client, who is the one to read it.
    const presets = ["unsuitable", "enough"]
      .map((name) => t(`reason.${name}`, {}, app.state.screen.language))
      .map((text) => [text, h("span", { lang: app.state.screen.language }, text)]);
    return [
      choice(t("reason.presets"), presets, reason, (reason) => change({ reason }), "stack"),
      textField(t("reason"), reason, (reason) => change({ reason })),
      h(
        "div.answers",
        null,
        back,
        confirm("reject", { decision: "reject", reason }, !reason.trim()),
      ),
    ];
  }
  if (mode === "edit") {
    const options = app.salon.cuts.map(({ id }) => h("option", { value: id }, cutName(id)));
    const select = h(
      "select",
      { value: cut, onchange: ({ target }) => change({ cut: target.value }) },
      options,
    );
    return [
      h("label.field", null, h("span.label", null, t("card.cut")), select),
      textField(t("words.edit"), words, (words) => change({ words })),
      h("div.answers", null, back, confirm("approve_edit", { decision: "edit", cut, words })),
    ];
  }
  const open = (name) => button(t(name), () => change({ mode: name }));
  return h(
    "div.answers",
    null,
    open("reject"),
    open("edit"),
    confirm("approve", { decision: "approve" }),
  );
}

function textField(name, value, change) {
  const oninput = ({ target }) => change(target.value);
  const props = { type: "text", value: value ?? "", maxlength: app.salon.longest_words, oninput };
  // No spell check and no autofill: a browser may store or send what they see.
  const input = h("input", { ...props, autocomplete: "off", spellcheck: "false" });
  return h("label.field", { key: name }, h("span.label", null, name), input);
}

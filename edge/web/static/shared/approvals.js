// Deciding on a waiting action, the same on the mirror and on the remote.

import { app, set, t } from "./app.js";
import { cutName } from "./cuts.js";
import { h } from "./dom.js";
import { textField } from "./typing.js";
import { button, choice } from "./widgets.js";

/** For each tool: how its arguments read, and how they are edited. */
const TOOLS = {
  preview_cut: {
    title: ({ cut }) => cutName(cut),
    summary: ({ words }) => [
      words && h("q", null, words),
      !app.state.allowance && h("p.hint", null, t("remote.past_allowance")),
    ],
    editor: cutEditor,
  },
};

export const titleOf = ({ tool, arguments: values }) => TOOLS[tool].title(values);
export const summaryOf = ({ tool, arguments: values }) => TOOLS[tool].summary(values);

export function decisionForm(approval, decide) {
  const key = `decision-${approval.id}`;
  const form = { values: approval.arguments, reason: "", ...app.local[key] };
  const change = (changes) => set({ [key]: { ...form, ...changes } });
  const { values, reason, mode } = form;
  const answers = (...buttons) => h("div.answers", { key: mode }, buttons);
  const back = button(t("back"), () => change({ mode: null }));
  const confirm = (label, decision, disabled) =>
    button(t(label), () => decide(decision), { class: "primary", disabled });
  if (mode === "reject") {
    // In the language of the client, who is the one to read it.
    const lang = app.state.screen.language;
    const presets = ["unsuitable", "enough"]
      .map((name) => t(`reason.${name}`, {}, lang))
      .map((text) => [text, h("span", { lang }, text)]);
    return [
      choice(t("reason.presets"), presets, reason, (reason) => change({ reason }), "stack"),
      textField(`${key}-reason`, t("reason"), reason, (reason) => change({ reason })),
      answers(back, confirm("reject", { decision: "reject", reason }, !reason.trim())),
    ];
  }
  if (mode === "edit") {
    const edit = (changes) => change({ values: { ...values, ...changes } });
    return [
      TOOLS[approval.tool].editor(key, values, edit),
      answers(back, confirm("approve_edit", { decision: "edit", arguments: values })),
    ];
  }
  const open = (name) => button(t(name), () => change({ mode: name }));
  return answers(open("reject"), open("edit"), confirm("approve", { decision: "approve" }));
}

function cutEditor(key, { cut, words }, edit) {
  const options = app.salon.cuts.map(({ id }) => h("option", { value: id }, cutName(id)));
  const onchange = ({ target }) => edit({ cut: target.value });
  return [
    h(
      "label.field",
      null,
      h("span.label", null, t("card.cut")),
      h("select", { value: cut, onchange }, options),
    ),
    textField(`${key}-words`, t("words.edit"), words, (words) => edit({ words })),
  ];
}

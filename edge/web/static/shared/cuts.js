// Picking cuts and saying what has become of them, the same on the mirror and on the remote.

import { app, set, t } from "./app.js";
import { requestPreview, showPreview } from "./commands.js";
import { h } from "./dom.js";
import { textField } from "./typing.js";
import { button, choice, scroller, toggle } from "./widgets.js";

export const cutName = (id) => app.salon.cuts.find((cut) => cut.id === id).names[app.language];
export const drawing = (id) => h("span.drawing", { "--drawing": `url(/static/cuts/${id}.svg)` });
export const isOpen = ({ status }) => status === "awaiting" || status === "running";

/** Whether ending the consent would throw away something that has been paid for. */
export const hasPaidPreviews = () =>
  app.state.previews.some(({ status }) => status === "running" || status === "done");

export function cutPicker() {
  const { cuts } = app.salon;
  const group = app.local.group ?? cuts[0].group;
  const groups = [...new Set(cuts.map((cut) => cut.group))].map((name) => [
    name,
    t(`group.${name}`),
  ]);
  const ask = async (cut) => {
    const words = app.local.words ?? "";
    if (!(await requestPreview({ cut, words }))) return;
    if ((app.local.words ?? "") === words) set({ words: "", typing: null });
  };
  const cutButton = ({ id }) =>
    button([drawing(id), h("span", null, cutName(id))], () => ask(id), { class: "cut", key: id });
  return [
    choice(t("group"), groups, group, (group) => set({ group }), "filters"),
    scroller(group, h("div.cuts", null, cuts.filter((cut) => cut.group === group).map(cutButton))),
    app.state.cap_reached
      ? h("p.banner", { role: "status" }, t("error.daily_cap"))
      : textField("words", t("words"), app.local.words, (words) => set({ words })),
  ];
}

export function statusOf(preview) {
  if (preview.status === "failed") return t(`failure.${preview.failure}`);
  if (preview.status === "rejected") return t("status.rejected", { reason: preview.stamp.reason });
  return t(`status.${preview.status}`);
}

/** A button that puts a preview on the mirror, or takes it away. */
export function showToggle(preview, label, props) {
  return toggle(label, preview.on_mirror, () => showPreview(preview, !preview.on_mirror), props);
}

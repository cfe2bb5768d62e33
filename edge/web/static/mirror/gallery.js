// The portrait with its haircut previews.

import { app, set, t } from "../shared/app.js";
import {
  cutName,
  cutPicker,
  drawing,
  shownPreviews,
  showToggle,
  statusOf,
} from "../shared/cuts.js";
import { h } from "../shared/dom.js";
import { isOwnColour } from "../shared/looks.js";
import { shadePicker } from "../shared/shades.js";
import { button, choice } from "../shared/widgets.js";
import { still } from "./stills.js";

export function gallery() {
  const { portrait, previews } = app.state;
  const wish = ({ cut, words }) =>
    words && h("p.hint", null, cutName(cut), " ", h("q", null, words));
  const figures = [
    h(
      "figure",
      null,
      h("div.picture", null, still(portrait.picture, t("your_portrait"))),
      h("figcaption", null, t("your_portrait")),
    ),
    ...shownPreviews().map(result),
    !previews.length &&
      h("figure", null, h("div.picture", null, h("p", null, t("pick_a_cut"))), h("figcaption")),
  ].filter(Boolean);
  const thumbnail = (preview) => {
    const picture = preview.status === "done" ? still(pictureOf(preview)) : drawing(preview.cut);
    return showToggle(preview, picture, {
      class: "thumbnail",
      key: preview.id,
      "aria-label": cutName(preview.cut),
    });
  };
  const tab = app.local.galleryTab ?? "cuts";
  const tabs = ["cuts", "shade"].map((name) => [name, t(`tab.${name}`)]);
  return [
    h(
      "section.gallery",
      null,
      h("div.figures", { "data-count": figures.length }, figures),
      shownPreviews().map(wish),
      previews.length > 1 &&
        h(
          "div.thumbnails",
          { role: "group", "aria-label": t("compare.results") },
          previews.map(thumbnail),
        ),
    ),
    h(
      "section.panel",
      null,
      choice(t("haircuts"), tabs, tab, (galleryTab) => set({ galleryTab }), "tabs"),
      h("div.tab", { key: tab }, tab === "cuts" ? cutPicker() : shadePicker()),
    ),
  ];
}

const pictureOf = (preview) => `/api/previews/${preview.id}/picture`;

function tinted(preview) {
  const { look } = app.state;
  // The query only makes it another picture to fetch; the service knows the look.
  const tint = isOwnColour(look) ? "" : `?look=${encodeURIComponent(Object.values(look))}`;
  return still(pictureOf(preview) + tint, cutName(preview.cut));
}

function result(preview) {
  const label = t(app.salon.previews === "rehearsal" ? "label.rehearsal" : "label.generated");
  const content =
    preview.status === "done"
      ? [tinted(preview), h("span.spinner"), h("p.badge", null, label)]
      : [
          preview.status === "running" ? h("span.spinner") : drawing(preview.cut),
          h("p", { role: "status" }, statusOf(preview)),
          preview.status === "awaiting" &&
            button(t("staff.decide"), () => set({ staff: preview.id, decision: null, pin: "" })),
        ];
  const caption = [cutName(preview.cut), preview.stamp?.decision === "edit" && t("status.edited")];
  return h(
    "figure",
    { key: preview.id },
    h("div.picture", null, content),
    h("figcaption", null, caption.filter(Boolean).join(" · ")),
  );
}

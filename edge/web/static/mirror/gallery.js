// The portrait with its haircut previews.

import { app, set, showToast, t } from "../shared/app.js";
import { ownHairButton } from "../shared/colour.js";
import { cancelPreview, invite, removePreview, requestPreview } from "../shared/commands.js";
import {
  cutName,
  cutPicker,
  drawing,
  hasPaidPreviews,
  showToggle,
  statusOf,
} from "../shared/cuts.js";
import { h } from "../shared/dom.js";
import { joined, lookCaption } from "../shared/looks.js";
import { shadePicker } from "../shared/shades.js";
import { button, choice } from "../shared/widgets.js";
import { openDialog } from "./dialogs.js";
import { still } from "./stills.js";

const THUMBNAIL_WIDTH = 180;
const MARKS = { awaiting: "…", failed: "!", rejected: "✕", cancelled: "–" };

export function gallery() {
  const { previews } = app.state;
  const shown = previews.filter((preview) => preview.on_mirror);
  const figures = [
    portraitFigure(),
    ...(shown.length ? shown.map(previewFigure) : [emptyFigure()]),
  ];
  const freeWords = ({ cut, words }) =>
    words && h("p.hint.free-words", null, cutName(cut), " ", h("q", null, words));
  const tab = app.local.galleryTab ?? "cuts";
  const tabs = ["cuts", "shade"].map((name) => [name, t(`tab.${name}`)]);
  const strip = { role: "group", "aria-label": t("compare.results") };
  return [
    h(
      "section.gallery",
      null,
      h("div.figures", { "data-count": figures.length }, figures),
      shown.map(freeWords),
      previews.length > 1 && h("div.thumbnails", strip, previews.map(thumbnail)),
    ),
    h(
      "section.panel",
      null,
      choice(t("haircuts"), tabs, tab, (galleryTab) => set({ galleryTab }), "tabs"),
      h("div.tab", { key: tab }, tab === "cuts" ? cutPicker() : [shadePicker(), ownHairButton()]),
    ),
  ];
}

function figure(key, content, caption) {
  return h("figure", { key }, h("div.picture", null, content), h("figcaption", null, caption));
}

const emptyFigure = () => figure("empty", h("p", null, t("pick_a_cut")));

function portraitFigure() {
  const { portrait } = app.state;
  const retake = () => {
    if (app.state.cap_reached) return showToast("error.daily_cap");
    return hasPaidPreviews() ? openDialog("newPortrait") : invite();
  };
  const content = portrait
    ? [
        still(portrait.picture, t("your_portrait")),
        button(t("new_portrait"), retake, { class: "over" }),
      ]
    : h("p", { role: "status" }, t("hidden", { seconds: app.salon.away_seconds }));
  return figure("portrait", content, t("your_portrait"));
}

/** The query only makes it another picture to fetch: the service knows the look and the language. */
function address(preview, inTheLook) {
  const { look, untouched, screen } = app.state;
  const query = new URLSearchParams({ language: screen.language });
  if (inTheLook && !untouched) query.set("look", Object.values(look));
  return `/api/previews/${preview.id}/picture?${query}`;
}

function previewFigure(preview) {
  const { look, untouched } = app.state;
  const done = preview.status === "done";
  const caption = joined(
    cutName(preview.cut),
    done && !untouched && lookCaption(look),
    preview.stamp?.decision === "edit" && t("status.edited"),
  );
  return figure(preview.id, done ? result(preview) : withoutAPicture(preview), caption);
}

/** The picture has its label drawn in. */
function result(preview) {
  if (!app.state.portrait) return drawing(preview.cut);
  const label = t(app.salon.previews === "rehearsal" ? "label.rehearsal" : "label.generated");
  const options = () => openDialog("previewOptions", { id: preview.id });
  return [
    still(address(preview, true), joined(cutName(preview.cut), label)),
    h("span.spinner"),
    button("⋯", options, { class: "round options", "aria-label": t("preview.options") }),
  ];
}

function withoutAPicture(preview) {
  const { id, cut, words, status } = preview;
  const tryAgain = async () => (await requestPreview({ cut, words })) && removePreview(preview);
  return [
    mark(preview),
    h("p", { role: "status" }, statusOf(preview)),
    h(
      "div.chips",
      null,
      status === "awaiting" && button(t("staff.decide"), () => openDialog("decide", { id })),
      status === "failed" && button(t("try_again"), tryAgain),
      status === "awaiting" && button(t("cancel"), () => cancelPreview(preview), { key: "cancel" }),
    ),
  ];
}

function mark({ status }) {
  if (status === "running") return h("span.spinner");
  return h("span.outcome", { "data-status": status, "aria-hidden": true }, MARKS[status]);
}

function thumbnail(preview) {
  const done = preview.status === "done";
  const content =
    done && app.state.portrait
      ? still(address(preview, false), null, { width: THUMBNAIL_WIDTH })
      : [drawing(preview.cut), !done && mark(preview)];
  return showToggle(preview, content, {
    class: "thumbnail",
    key: preview.id,
    "aria-label": joined(cutName(preview.cut), !done && statusOf(preview)),
    created: (added) => added.scrollIntoView({ block: "nearest", inline: "nearest" }),
  });
}

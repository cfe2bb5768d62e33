// The notice, in two layers, and the client's answer.

import { app, set, t } from "../shared/app.js";
import { invite, turnScreen } from "../shared/commands.js";
import { h } from "../shared/dom.js";
import { send } from "../shared/link.js";
import { button, detailsToggle, latestNews } from "../shared/widgets.js";
import { still } from "./stills.js";

export const withdraw = () => send("DELETE", "/api/consent");

export function notice() {
  const { details } = app.state.screen;
  const rehearsal = app.salon.notice === "rehearsal";
  const layer = { tabindex: 0, role: "region", "aria-label": t("notice.title") };
  return h(
    "section.notice",
    { "data-details": details },
    h(
      "figure",
      null,
      portrait(),
      h("figcaption", null, t(rehearsal ? "notice.caption.rehearsal" : "notice.caption")),
    ),
    h(
      "div.words",
      null,
      h("h2", null, t("notice.title")),
      rehearsal && h("p.banner", null, t("notice.rehearsal")),
      h("div.layer", layer, details ? secondLayer() : firstLayer()),
    ),
    h(
      "div.foot",
      null,
      latestNews() ? h("p.hold.banner", { role: "alert" }, latestNews()) : buttonHint(),
      h("div.chips", null, detailsToggle(), button(t("retake"), invite)),
      answers(),
    ),
  );
}

function portrait() {
  if (!app.state.portrait) {
    const text = t("hidden", { seconds: app.salon.away_seconds });
    return h("div.still.absent", null, h("p", { role: "status" }, text));
  }
  const { offer, picture } = app.state.portrait;
  return still(picture, t("your_portrait"), {
    key: offer,
    drawn: () => set({ seen: offer }),
    // A picture that cannot be seen must not stay on offer, as the button could agree to it.
    failed: async () => (await withdraw()) && turnScreen({ retake: "no_camera" }),
  });
}

function facts() {
  const { name, contact, receipt_days: days, notice } = app.salon;
  const kept = (key) => t(notice === "zero-retention" ? "notice.keeps.nothing" : key);
  return {
    salon: name || t("the_salon"),
    contact: contact || t("ask_staff"),
    period: days?.toLocaleString(app.language, { style: "unit", unit: "day", unitDisplay: "long" }),
    keeps: kept("notice.keeps"),
    keeps_in_full: kept("notice.keeps_in_full"),
  };
}

function firstLayer() {
  const lines = ["sends", "withdraw", "kept", "adults"];
  return h(
    "ul",
    null,
    lines.map((line) => h("li", null, t(`notice.${line}`, facts()))),
  );
}

function secondLayer() {
  const topics = [
    "who",
    "what",
    "basis",
    "how_long",
    app.salon.receipt_days && "receipts",
    "rights",
  ];
  const entry = (topic) =>
    h(
      "div",
      null,
      h("dt", null, t(`notice.${topic}`)),
      h("dd", null, t(`notice.${topic}.text`, facts())),
    );
  return h("dl", null, topics.filter(Boolean).map(entry));
}

function buttonHint() {
  const { ready, holding } = app.state.button;
  const { only, hold_seconds: seconds } = app.salon.button;
  if (!ready) return only && h("p.hold.banner", null, t("notice.button_down"));
  return h(
    "div.hold",
    null,
    h("span.ring", { "data-holding": holding, "--seconds": `${seconds}s` }),
    h(
      "div",
      null,
      h("p", null, t("notice.hold")),
      app.salon.remote && h("p.hint", null, t("notice.ask_stylist")),
    ),
  );
}

/** Yes and no look the same, so that neither is the easier one. */
function answers() {
  const offer = app.state.portrait?.offer;
  const seen = offer && app.local.seen === offer;
  const shownAnyway = ({ error }) => error === "not_recorded";
  const agree = () => send("POST", "/api/consent", { offer }, shownAnyway);
  return h(
    "div.answers",
    null,
    button(t("decline"), withdraw),
    !app.salon.button.only && button(t("agree"), agree, { disabled: !seen }),
  );
}

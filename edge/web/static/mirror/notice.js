// From the countdown to the client's answer.

import { app, send, set, t, turnScreen } from "../shared/app.js";
import { h } from "../shared/dom.js";
import { button, languageChoice, toggle } from "../shared/widgets.js";

const COUNT_FROM = 3;
// The state carries these to the screen, so they need no toast as well.
const SHOWN_ANYWAY = ["no_face", "too_far", "someone_close", "no_camera", "busy", "stale_offer"];

let timer = null;

export const withdraw = () => send("DELETE", "/api/consent");
export const invite = () => turnScreen({ invited: true, retake: null });

export function countDownIfInvited() {
  if (!app.state?.screen.invited) {
    clearInterval(timer);
    timer = null;
  } else if (timer === null) {
    app.local.count = COUNT_FROM;
    timer = setInterval(() => {
      set({ count: app.local.count - 1 });
      if (app.local.count === 0) send("POST", "/api/portrait", undefined, SHOWN_ANYWAY);
    }, 1000);
  }
}

export function countdown() {
  const counting = app.state.screen.invited && app.local.count > 0;
  return h(
    "section.prompt",
    null,
    h("p.count", { role: "timer" }, counting ? app.local.count : h("span.spinner")),
    h("h2", null, t("look_at_the_mirror")),
    h("p", null, t("nothing_sent_yet")),
    button(t("cancel"), withdraw),
  );
}

export function retake() {
  return h(
    "section.prompt",
    null,
    h("h2", { role: "alert" }, t(`retake.${app.state.screen.retake}`)),
    h("div.answers", null, button(t("not_now"), withdraw), button(t("try_again"), invite)),
  );
}

export function notice() {
  const { portrait, screen } = app.state;
  const rehearsal = app.salon.notice === "rehearsal";
  const caption = h(
    "figcaption",
    null,
    t(rehearsal ? "notice.caption.rehearsal" : "notice.caption"),
  );
  return h(
    "section.notice",
    { "data-details": screen.details },
    h(
      "figure",
      null,
      h("img", { src: portrait.picture, key: portrait.offer, alt: t("your_portrait") }),
      caption,
    ),
    h(
      "div.words",
      null,
      languageChoice(),
      h("h2", null, t("notice.title")),
      rehearsal && h("p.banner", null, t("notice.rehearsal")),
      h(
        "div.layer",
        { tabindex: 0, role: "region", "aria-label": t("notice.title") },
        screen.details ? secondLayer() : firstLayer(),
      ),
      h(
        "div.chips",
        null,
        toggle(t("notice.details"), screen.details, () => turnScreen({ details: !screen.details })),
        button(t("retake"), invite),
      ),
      answers(),
    ),
  );
}

function facts() {
  const { name, contact, receipt_days: days, notice } = app.salon;
  const kept = (key) => t(notice === "zero-retention" ? "notice.keeps.nothing" : key);
  return {
    salon: name || t("the_salon"),
    contact: contact || t("ask_staff"),
    days,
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

/** Yes and no look the same, so that neither is the easier one. */
function answers() {
  const { portrait, button: physical } = app.state;
  const { only, hold_seconds: seconds } = app.salon.button;
  const agree = () => send("POST", "/api/consent", { offer: portrait.offer });
  const ring = h("span.ring", { "data-holding": physical.holding, "--seconds": `${seconds}s` });
  return [
    physical.ready && h("p.hold", null, ring, t("notice.hold")),
    only && !physical.ready && h("p.banner", null, t("notice.button_down")),
    h("div.answers", null, button(t("decline"), withdraw), !only && button(t("agree"), agree)),
  ];
}

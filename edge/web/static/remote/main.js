import { app, invite, send, start, t, turnScreen } from "../shared/app.js";
import { colourPanel } from "../shared/colour.js";
import { cutName, cutPicker, decisionForm, showToggle, statusOf } from "../shared/cuts.js";
import { h } from "../shared/dom.js";
import {
  button,
  choice,
  detailsToggle,
  disconnected,
  field,
  languageChoice,
  toast,
} from "../shared/widgets.js";

function header() {
  const { session, camera } = app.state;
  const status = !session
    ? t("remote.idle")
    : t(camera === "live" ? "remote.live" : `camera.${camera}`);
  return h(
    "header",
    null,
    h(
      "div",
      null,
      h("h1", null, app.salon.name || "Salon Mirror"),
      h("p.hint", { role: "status" }, status),
    ),
    button(t(session ? "end" : "start"), () => send(session ? "DELETE" : "POST", "/api/session"), {
      class: !session && "primary",
    }),
  );
}

function approval(preview, place) {
  const decide = (decision) => send("POST", `/api/previews/${preview.id}/decision`, decision);
  return h(
    "section.approval.arriving",
    {
      key: `${preview.id} ${place}`, // Moving up, it arrives anew, so a double tap decides only one.
      "aria-label": `${t("remote.awaiting")}: ${cutName(preview.cut)}`,
      created: (card) => place === 0 && card.scrollIntoView({ block: "nearest" }),
    },
    h("p.label", { role: "status" }, t("remote.awaiting")),
    h("h2", null, cutName(preview.cut)),
    preview.words ? h("q", null, preview.words) : h("p.hint", null, t("remote.past_allowance")),
    decisionForm(preview, decide),
  );
}

function haircuts() {
  const { consent, screen, previews } = app.state;
  const stage = screen.invited ? "taking" : consent;
  return h(
    "section.haircuts",
    null,
    h("h2", null, t("haircuts")),
    h(
      "p",
      { role: "status", class: stage === "agreed" && "sharing" },
      screen.retake ? t(`retake.${screen.retake}`) : t(`remote.consent.${stage}`),
    ),
    h(
      "div.chips",
      null,
      stage === "none" && button(t("remote.invite"), invite, { class: "primary" }),
      stage === "offered" && [detailsToggle(), button(t("retake"), invite)],
      (stage !== "none" || screen.retake) &&
        button(t("remote.call_off"), () => send("DELETE", "/api/invitation")),
    ),
    stage === "agreed" && [cutPicker(), h("ul.requests", null, previews.map(request).reverse())],
  );
}

function request(preview) {
  const { stamp } = preview;
  const time = stamp && new Date(stamp.at).toLocaleTimeString(app.language, { timeStyle: "short" });
  const who =
    stamp && (stamp.by === "mirror" ? t("remote.by_mirror") : t("remote.by_device", stamp));
  const open = ["awaiting", "running"].includes(preview.status);
  return h(
    "li",
    { key: preview.id },
    h(
      "div",
      null,
      h("p", null, cutName(preview.cut), preview.words && [" ", h("q", null, preview.words)]),
      h(
        "p.hint",
        null,
        statusOf(preview),
        stamp && ` · ${t(`stamp.${stamp.decision}`, { who, time })}`,
      ),
    ),
    preview.status === "done" && showToggle(preview, t("remote.show")),
    open && button(t("cancel"), () => send("DELETE", `/api/previews/${preview.id}`)),
  );
}

function mirrorScreen() {
  const { consent, screen, session } = app.state;
  const topics = [
    ["colour", t("colour")],
    consent === "agreed" && ["cuts", t("haircuts")],
    ["card", t("card")],
  ];
  return h(
    "section.screen",
    null,
    h("h2", null, t("remote.mirror")),
    session &&
      choice(
        t("remote.mirror"),
        topics.filter(Boolean),
        screen.topic,
        (topic) => turnScreen({ topic }),
        "segments",
      ),
    field(t("remote.language"), languageChoice()),
  );
}

function today() {
  const { count, cap, cost, currency } = app.state.today;
  const money = cost.toLocaleString(app.language, { style: "currency", currency });
  const { session, allowance: left } = app.state;
  return h(
    "div.hint.today",
    null,
    h("p", null, t("remote.today", { count, cap, cost: money })),
    session && h("p", null, t("remote.allowance", { left })),
  );
}

function view() {
  if (!app.state) return [disconnected("remote.unpaired")];
  const { session, previews } = app.state;
  return [
    header(),
    previews.filter((preview) => preview.status === "awaiting").map(approval),
    session && h("section.colour", null, colourPanel()),
    h(
      "div.side",
      null,
      session && app.state.today && haircuts(),
      mirrorScreen(),
      app.state.today && today(),
    ),
    toast(),
  ];
}

start({ view, languageOf: () => app.salon.language });

// What lies over the mirror: the look card, the pairing code, and what staff do behind their PIN.

import { app, send, set, t, turnScreen } from "../shared/app.js";
import { cutName, decisionForm } from "../shared/cuts.js";
import { h } from "../shared/dom.js";
import { button, languageChoice } from "../shared/widgets.js";

const QUIET_ZONE = 4;
const LONGEST_PIN = 12;

/** The one that is open, if any. */
export function dialog() {
  const { pairing, previews, screen, consent } = app.state;
  const { staff, decision, languages } = app.local;
  const waiting = previews.find((preview) => preview.id === staff && preview.status === "awaiting");
  const closeStaff = () => set({ staff: null, decision: null, pin: "" });
  if (consent === "offered" || screen.invited) return null; // Nothing may hide the notice.
  if (pairing) {
    const content = [qrCode(pairing), h("p", null, t("pairing.how"))];
    return frame(t("pairing"), content, () => send("DELETE", "/api/pairing"));
  }
  if (staff === "pair")
    return frame(t("pairing"), pinPad("/api/pairing", {}, closeStaff), closeStaff);
  if (waiting) {
    if (decision) {
      const pad = pinPad(`/api/previews/${waiting.id}/decision`, { choice: decision }, closeStaff);
      return frame(
        `${t(decision.decision)} · ${cutName(decision.cut ?? waiting.cut)}`,
        pad,
        closeStaff,
      );
    }
    const content = [
      waiting.words && h("q", null, waiting.words),
      decisionForm(waiting, (decision) => set({ decision })),
    ];
    return frame(cutName(waiting.cut), content, closeStaff);
  }
  const closeLanguages = () => set({ languages: false });
  if (languages) return frame(t("language"), languageChoice(closeLanguages), closeLanguages);
  const closeCard = () => turnScreen({ topic: consent === "agreed" ? "cuts" : "colour" });
  return screen.topic === "card" && frame(t("card"), lookCard(), closeCard);
}

function frame(title, content, close) {
  const onkeydown = ({ key }) => key === "Escape" && close();
  const props = {
    key: title,
    role: "dialog",
    "aria-label": title,
    tabindex: -1,
    onkeydown,
    created: (box) => box.focus(),
  };
  const box = h("div.dialog", props, h("h2", null, title), content, button(t("close"), close));
  return h("div.veil", null, box);
}

function lookCard() {
  const { look, previews, screen } = app.state;
  const key = JSON.stringify([look, screen, previews]);
  const created = async (box) => {
    const card = await send("GET", "/api/card");
    if (box.isConnected) set({ card: card && { ...card, key } });
  };
  const card = app.local.card?.key === key && app.local.card;
  return h(
    "div.card",
    { key, created },
    card && [qrCode(card), h("p.lines", null, card.text)],
    h("p.hint", null, t("card.how")),
  );
}

function qrCode({ text, rows }) {
  const size = rows.length + 2 * QUIET_ZONE;
  const created = (canvas) => {
    const pen = canvas.getContext("2d");
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, size, size);
    pen.fillStyle = "#000";
    for (const [y, row] of rows.entries()) {
      for (const dark of row.matchAll(/1/g))
        pen.fillRect(dark.index + QUIET_ZONE, y + QUIET_ZONE, 1, 1);
    }
  };
  return h("canvas.qr", {
    key: text,
    width: size,
    height: size,
    role: "img",
    "aria-label": t("qr_code"),
    created,
  });
}

function pinPad(path, body, done) {
  const pin = app.local.pin ?? "";
  const digit = (value) => button(value, () => set({ pin: (pin + value).slice(0, LONGEST_PIN) }));
  const submit = async () => {
    set({ pin: "" });
    if (await send("POST", path, { ...body, pin })) done();
  };
  return [
    h("p.pin", { role: "status" }, "•".repeat(pin.length) || t("pin")),
    h(
      "div.pad",
      null,
      [..."123456789"].map(digit),
      button(t("pin.clear"), () => set({ pin: "" })),
      digit("0"),
      button(t("pin.enter"), submit, { class: "primary", disabled: !pin }),
    ),
  ];
}

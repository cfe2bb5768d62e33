// The remote's part in haircuts: inviting, asking for cuts, deciding, and what has become of each.

import { app, set, t } from "../shared/app.js";
import { decisionForm, summaryOf, titleOf } from "../shared/approvals.js";
import { cancelPreview, invite } from "../shared/commands.js";
import {
  cutName,
  cutPicker,
  hasPaidPreviews,
  isOpen,
  showToggle,
  statusOf,
} from "../shared/cuts.js";
import { h } from "../shared/dom.js";
import { send } from "../shared/link.js";
import { joined } from "../shared/looks.js";
import { button, detailsToggle } from "../shared/widgets.js";

const callOff = () => send("DELETE", "/api/invitation");

export function haircuts() {
  const agreed = app.state.consent === "agreed";
  return h(
    "section.haircuts",
    null,
    h("h2", null, t("haircuts")),
    app.salon.previews === "rehearsal" && h("p.banner", null, t("remote.rehearsal")),
    h("p.consent", { role: "status", class: agreed && "sharing" }, consentLine()),
    app.local.callingOff ? confirmCallOff() : h("div.chips", null, consentControls()),
    agreed && cutPicker(),
  );
}

function consentLine() {
  const { consent, screen, cap_reached: capReached } = app.state;
  if (screen.showing === "retake") return t(`retake.${screen.retake}`);
  if (screen.showing === "countdown") return t("remote.consent.taking");
  return t(consent === "none" && capReached ? "error.daily_cap" : `remote.consent.${consent}`);
}

function consentControls() {
  const { consent, screen, cap_reached: capReached, page_open: pageOpen } = app.state;
  const cannotInvite = { disabled: capReached || !pageOpen };
  const idle = consent === "none" && screen.showing !== "countdown";
  const askFirst = () => (hasPaidPreviews() ? set({ callingOff: true }) : callOff());
  return [
    idle && button(t("remote.invite"), invite, { class: "primary", ...cannotInvite }),
    consent === "offered" && [detailsToggle(), button(t("retake"), invite, cannotInvite)],
    (!idle || screen.showing === "retake") &&
      button(t("remote.call_off"), askFirst, { key: "off" }),
  ];
}

function confirmCallOff() {
  return [
    h("p", { role: "alert" }, t("remote.call_off.deletes")),
    h(
      "div.answers",
      null,
      button(t("back"), () => set({ callingOff: false })),
      button(t("remote.call_off.confirm"), callOff),
    ),
  ];
}

/** Oldest first, and each that waits in its own place, so that a new one moves no other. */
export function requests() {
  const { previews } = app.state;
  const list = h("ul.requests", null, previews.map(request));
  return (
    previews.length > 0 && h("section.history", null, h("h2", null, t("remote.previews")), list)
  );
}

function request(preview) {
  const approval = app.state.approvals.find(({ id }) => id === preview.id);
  const summary = [
    h("p", null, cutName(preview.cut), preview.words && [" ", h("q", null, preview.words)]),
    h("p.hint", null, joined(statusOf(preview), preview.stamp && stampLine(preview.stamp))),
  ];
  return h(
    "li",
    { key: preview.id, class: approval && "approval" },
    h("div.request", null, approval ? decision(approval) : summary),
    isOpen(preview) && button(t("cancel"), () => cancelPreview(preview), { key: "cancel" }),
    showToggle(preview, t("remote.show")),
  );
}

function decision(approval) {
  const decide = (decision) => send("POST", `/api/approvals/${approval.id}`, decision);
  return [
    h("p.label", null, t("remote.awaiting")),
    h("h2", null, titleOf(approval)),
    summaryOf(approval),
    decisionForm(approval, decide),
  ];
}

function stampLine(stamp) {
  const time = new Date(stamp.at).toLocaleTimeString(app.language, { timeStyle: "short" });
  const who = stamp.by === "mirror" ? t("remote.by_mirror") : t("remote.by_device", stamp);
  return t(`stamp.${stamp.decision}`, { who, time });
}

// Taking the portrait: the countdown, and why it must be taken again.

import { app, set, t } from "../shared/app.js";
import { invite, turnScreen } from "../shared/commands.js";
import { h } from "../shared/dom.js";
import { send } from "../shared/link.js";
import { button } from "../shared/widgets.js";
import { withdraw } from "./notice.js";

const COUNT_FROM = 3;

/** The state carries these to the screen, so they need no toast as well. */
const shownAnyway = ({ error }) =>
  [...app.salon.retakes, "busy", "stale_offer", "called_off"].includes(error);

let timer = null;

export function countDownIfInvited() {
  if (!app.state?.screen.invited) stopCounting();
  else if (timer === null) {
    app.local.count = COUNT_FROM;
    timer = setInterval(count, 1000);
  }
}

function stopCounting() {
  clearInterval(timer);
  timer = null;
}

async function count() {
  set({ count: app.local.count - 1 });
  if (app.local.count !== 0 || (await send("POST", "/api/portrait", undefined, shownAnyway)))
    return;
  // If the request was lost, the service still waits for a portrait. Call it off, or count again.
  if (app.state?.screen.invited && !(await turnScreen({ invited: false }))) {
    stopCounting();
    countDownIfInvited();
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
    h("div", { role: "alert" }, h("h2", null, t(`retake.${app.state.screen.retake}`))),
    h("div.answers", null, button(t("not_now"), withdraw), button(t("try_again"), invite)),
  );
}

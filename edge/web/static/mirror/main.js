import { app, invite, send, set, start, t, turnScreen } from "../shared/app.js";
import { colourPanel } from "../shared/colour.js";
import { h } from "../shared/dom.js";
import { toggleComparison } from "../shared/looks.js";
import { button, disconnected, languageChoice, toast, toggle } from "../shared/widgets.js";
import { dialog } from "./dialogs.js";
import { watchFrames } from "./frames.js";
import { gallery } from "./gallery.js";
import { notice, withdraw } from "./notice.js";
import { countDownIfInvited, countdown, retake } from "./portrait.js";
import { reflection } from "./reflection.js";

const LONG_NAME = 30;
const SCREENS = {
  welcome,
  colour: () => [reflection(), h("section.panel", null, colourPanel())],
  countdown: () => [reflection(), countdown()],
  retake: () => [reflection(), retake()],
  notice,
  gallery,
};

function currentScreen() {
  const { session, consent, screen } = app.state;
  if (!session) return "welcome";
  if (consent === "offered" && !screen.invited) return "notice";
  if (screen.invited || consent === "taking") return "countdown";
  if (screen.retake) return "retake";
  return consent === "agreed" && screen.topic !== "colour" ? "gallery" : "colour";
}

function welcome() {
  const { ended, refused, button: physical } = app.state;
  return h(
    "section.cover",
    null,
    h("div.mark"),
    h(
      "h1",
      { class: app.salon.name.length > LONG_NAME && "long" },
      app.salon.name || "Salon Mirror",
    ),
    h("p.lead", null, t("welcome")),
    button(t("start"), () => send("POST", "/api/session"), { class: "primary large" }),
    physical.ready && h("p", null, t("or_press")),
    h(
      "div.hint",
      null,
      h("p", { role: "status" }, refused ? t(`error.${refused}`) : ended && t(`ended.${ended}`)),
      h("p", null, t("camera_is_off")),
    ),
    languageChoice(),
    app.salon.remote && button(t("staff"), () => set({ staff: "pair" }), { class: "corner" }),
  );
}

function topBar(screen) {
  const { consent, comparison } = app.state;
  const agreed = consent === "agreed";
  const haircuts = () => (agreed ? turnScreen({ topic: "cuts" }) : invite());
  const browsing = screen === "colour" || screen === "gallery";
  const offersHaircuts = app.salon.previews !== "off";
  return h(
    "header.bar",
    null,
    h("h1.unseen", null, "Salon Mirror"),
    h(
      "div.status",
      null,
      offersHaircuts && !agreed && h("p.badge.private", { role: "status" }, t("not_sharing")),
      agreed &&
        h(
          "p.badge.sharing",
          { role: "status" },
          t(app.salon.previews === "rehearsal" ? "sharing.rehearsal" : "sharing"),
        ),
      agreed && button(t("withdraw"), withdraw, { class: "withdraw" }),
    ),
    h(
      "div.actions",
      null,
      screen === "colour" && [
        toggle(t("compare.split"), comparison.mode === "split", () => toggleComparison("split")),
        offersHaircuts && button(t("haircuts"), haircuts),
      ],
      screen === "notice" && languageChoice(),
      screen === "gallery" && button(t("back_to_mirror"), () => turnScreen({ topic: "colour" })),
      browsing && [
        button(t("card"), () => turnScreen({ topic: "card" })),
        button(app.language.toUpperCase(), () => set({ languages: true }), {
          "aria-label": `${app.language.toUpperCase()} ${t("language")}`,
        }),
      ],
      button(t("end"), () => send("DELETE", "/api/session")),
    ),
  );
}

function view() {
  if (!app.state) return [disconnected("restarted")];
  const [screen, above] = [currentScreen(), dialog()];
  // The bar stays above any dialog, so that withdrawing is always one tap.
  return [
    screen !== "welcome" && topBar(screen),
    h(
      "div.screen.arriving",
      { key: screen, "data-screen": screen, inert: Boolean(above) },
      SCREENS[screen](),
    ),
    above,
    toast(),
  ];
}

// A long touch would offer to save or copy a picture.
addEventListener("contextmenu", (event) => event.preventDefault());

start({
  view,
  languageOf: () => app.state.screen.language,
  changed() {
    countDownIfInvited();
    watchFrames(
      app.state?.camera === "live" && ["colour", "countdown", "retake"].includes(currentScreen()),
    );
  },
});

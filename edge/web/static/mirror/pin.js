// The pad for the staff PIN.

import { app, draw, set, t } from "../shared/app.js";
import { h } from "../shared/dom.js";
import { send } from "../shared/link.js";
import { button } from "../shared/widgets.js";

// The lock is the mirror's, so it outlasts a dialog and a client.
let lockedUntil = 0;
let clock;

const secondsLocked = () => Math.max(Math.ceil((lockedUntil - performance.now()) / 1000), 0);

function lockFor(seconds) {
  lockedUntil = performance.now() + 1000 * seconds;
  clearInterval(clock);
  clock = setInterval(() => {
    if (!secondsLocked()) clearInterval(clock);
    draw();
  }, 1000);
}

function status({ digits, wrong }) {
  const seconds = secondsLocked();
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  if (seconds) return t("pin.locked", { time });
  return "•".repeat(digits.length) || t(wrong ? "pin.wrong" : "pin");
}

/** Posts `body` with the PIN to `path`. Returns the pad, and a handler for a real keyboard. */
export function pinPad(path, body, done) {
  const entry = { digits: "", wrong: false, ...app.local.pin };
  const { digits } = entry;
  const locked = secondsLocked() > 0;
  const enter = (digits) =>
    !locked && set({ pin: { digits: digits.slice(0, app.salon.longest_pin) } });
  const refused = ({ error, seconds }) => {
    if (error !== "wrong_pin" && error !== "pin_locked") return false;
    lockFor(seconds);
    set({ pin: { wrong: !seconds } });
    return true;
  };
  const submit = async () => {
    enter("");
    if (await send("POST", path, { ...body, pin: digits }, refused)) done();
  };
  const onkeydown = (event) => {
    const onAnotherButton = event.target.matches("button:not([data-repeatable])");
    if (/^[0-9]$/.test(event.key)) enter(digits + event.key);
    else if (event.key === "Backspace") enter(digits.slice(0, -1));
    else if (event.key === "Enter" && digits && !onAnotherButton) submit();
    else return;
    event.preventDefault();
  };
  const digit = (value) =>
    button(value, () => enter(digits + value), { "data-repeatable": true, disabled: locked });
  const content = [
    h("p.pin", { role: "status" }, status(entry)),
    h(
      "div.pad",
      null,
      [..."123456789"].map(digit),
      button(t("pin.clear"), () => enter("")),
      digit("0"),
      button(t("pin.enter"), submit, { class: "primary", disabled: !digits }),
    ),
  ];
  return { content, onkeydown };
}

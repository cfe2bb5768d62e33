// A control never turns into another under the finger. One that has just been tapped rests for a
// moment, and takes no tap while it does. So does one that has appeared, moved or changed where a
// finger may be: on the spot just tapped or, if the change is not this page's doing, anywhere.

const REST_MS = 600;
const MOVED_PX = 8;
const FINGER_PX = 24;
const CONTROLS = "button, select, input[type=range], .tappable";

const timers = new WeakMap();
let lastTap = null;

/** A key, a digit or a swatch means the same each time, so it may be tapped as fast as one likes. */
const isRepeatable = (control) => control.hasAttribute("data-repeatable");

function rest(control, ms = REST_MS) {
  clearTimeout(timers.get(control));
  control.toggleAttribute("data-resting", true);
  timers.set(
    control,
    setTimeout(() => control.removeAttribute("data-resting"), ms),
  );
}

/** A click handler whose control takes no tap until the service has answered, and a moment after. */
export function onceATap(act) {
  return async ({ currentTarget: control, clientX: x, clientY: y }) => {
    if (lastTap && lastTap.control !== control) rest(lastTap.control, 0); // That was no double tap.
    const tap = { control, x, y, until: Number.POSITIVE_INFINITY };
    lastTap = tap;
    control.toggleAttribute("data-pending", !isRepeatable(control));
    try {
      await act();
    } finally {
      control.removeAttribute("data-pending");
      tap.until = performance.now() + REST_MS;
      if (lastTap === tap && !isRepeatable(control)) rest(control);
    }
  };
}

function mayBeUnderAFinger({ left, right, top, bottom }) {
  if (!lastTap || performance.now() > lastTap.until) return true;
  const { x, y } = lastTap;
  return Math.max(left - x, x - right, top - y, y - bottom) < FINGER_PX;
}

function describeControls() {
  const describe = (control) => {
    const words = !isRepeatable(control) && [control.disabled, control.textContent];
    const meaning = String([words, Boolean(control.closest("[inert]"))]);
    return [control, { box: control.getBoundingClientRect(), meaning }];
  };
  return new Map([...document.querySelectorAll(CONTROLS)].map(describe));
}

export function restingWhatChanges(redraw) {
  const before = describeControls();
  redraw();
  for (const [control, { box, meaning }] of describeControls()) {
    const was = before.get(control);
    const moved = was && Math.hypot(box.x - was.box.x, box.y - was.box.y) > MOVED_PX;
    if ((!was || moved || was.meaning !== meaning) && mayBeUnderAFinger(box)) rest(control);
  }
}

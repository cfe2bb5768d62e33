// A control never turns into another under the finger. One that has just been tapped, has appeared
// or come from under a dialog, has moved or has changed its words rests for a moment, and takes no tap while it does.

const REST_MS = 600;
const MOVED_PX = 8;
const CONTROLS = "button, select, input[type=range], .tappable";

const timers = new WeakMap();

/** A key, a digit or a swatch means the same each time, so it may be tapped as fast as one likes. */
const isRepeatable = (control) => control.hasAttribute("data-repeatable");

function rest(control) {
  clearTimeout(timers.get(control));
  control.toggleAttribute("data-resting", true);
  timers.set(
    control,
    setTimeout(() => control.removeAttribute("data-resting"), REST_MS),
  );
}

/** A click handler that rests its control, and again once the service has answered. */
export function onceATap(act) {
  return async ({ currentTarget: control }) => {
    if (!isRepeatable(control)) rest(control);
    await act();
    if (!isRepeatable(control)) rest(control);
  };
}

function describeControls() {
  const describe = (control) => {
    const { x, y } = control.getBoundingClientRect();
    const meaning = !isRepeatable(control) && `${control.disabled} ${control.textContent}`;
    return [control, { x, y, meaning: `${meaning} ${Boolean(control.closest("[inert]"))}` }];
  };
  return new Map([...document.querySelectorAll(CONTROLS)].map(describe));
}

export function restingWhatChanges(redraw) {
  const before = describeControls();
  redraw();
  for (const [control, now] of describeControls()) {
    const was = before.get(control);
    const moved = was && Math.hypot(now.x - was.x, now.y - was.y) > MOVED_PX;
    if (!was || moved || was.meaning !== now.meaning) rest(control);
  }
}

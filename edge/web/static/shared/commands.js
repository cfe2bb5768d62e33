// The commands that both pages send.

import { send } from "./link.js";

export const startSession = () => send("POST", "/api/session");
export const endSession = () => send("DELETE", "/api/session");
export const turnScreen = (changes) => send("PATCH", "/api/screen", changes);
export const invite = () => turnScreen({ invited: true });

export const setLook = (look) => inTurn("PUT", "/api/look", look);
export const changeLook = (changes) => inTurn("PATCH", "/api/look", changes);
export const setFavourites = (looks) => inTurn("PUT", "/api/favourites", looks);
export const setComparison = (comparison) => inTurn("PUT", "/api/comparison", comparison);
export const setHair = (hair) => inTurn("PUT", "/api/hair", hair);

export const requestPreview = (request) => send("POST", "/api/previews", request);
export const cancelPreview = ({ id }) => send("DELETE", `/api/previews/${id}/request`);
export const removePreview = ({ id }) => send("DELETE", `/api/previews/${id}`);
export const showPreview = ({ id }, shown) =>
  send(shown ? "PUT" : "DELETE", `/api/previews/${id}/shown`);

let last = Promise.resolve();

/** Two quick taps must arrive in their order. */
function inTurn(...request) {
  last = last.then(() => send(...request));
  return last;
}

/** For sliders: one request at a time, and the last value always arrives. */
export function latestOnly(command) {
  let waiting = null;
  let running = null;
  const run = async () => {
    while (waiting) {
      const { value } = waiting;
      waiting = null;
      await command(value);
    }
    running = null;
  };
  return (value) => {
    waiting = { value };
    running ??= run();
    return running;
  };
}

export const setIntensity = latestOnly((intensity) => changeLook({ intensity }));
export const moveDivider = latestOnly((split) => setComparison({ mode: "split", split }));

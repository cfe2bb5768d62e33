import { t } from "../shared/app.js";
import { h } from "../shared/dom.js";

const QUIET_ZONE = 4;

export function qrCode({ text, rows }) {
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
  const label = { role: "img", "aria-label": t("qr_code") };
  return h("canvas.qr", { key: text, width: size, height: size, created, ...label });
}

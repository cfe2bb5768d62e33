// Naming a look.

import { app, t } from "./app.js";

export const takesSecond = (look) => app.salon.techniques[look.technique].takes_second;
export const sameLook = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const shadeName = (shade) => shade.names[app.language];
export const percent = (share) => share.toLocaleString(app.language, { style: "percent" });
export const joined = (...parts) => parts.filter(Boolean).join(" · ");

export function lookName(look) {
  const shade = app.state.shades[look.shade];
  return shade ? shadeName(shade) : t("own_colour");
}

export function lookDetail(look) {
  const [shade, second] = [look.shade, look.second].map((code) => app.state.shades[code]);
  return joined(
    shade?.label,
    look.technique !== "all-over" && t(`technique.${look.technique}`),
    second && shadeName(second),
    look.intensity < 1 && percent(look.intensity),
  );
}

export const lookCaption = (look) => joined(lookName(look), lookDetail(look));

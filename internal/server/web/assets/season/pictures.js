// The pictures beside a name, which are those of the graphics. One that is missing takes no room.

import { logoImage } from "../overlay/logo.js";
import { countryFlag } from "../overlay/portrait.js";
import { html, useLayoutEffect, useMemo, useRef } from "../ui/preact.js";

/** @param {{create: () => ReturnType<typeof logoImage>, value?: string}} props */
function Image({ create, value }) {
  const image = useMemo(create, []);
  const holder = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => holder.current?.append(image.element), []);
  useLayoutEffect(() => image.set(value), [value]);
  return html`<span ref=${holder} style="display: contents" />`;
}

/** @param {{class: string, file?: string}} props One of the user's files. */
export const Picture = ({ class: className, file }) => file && html`<${Image} create=${() => logoImage(className)} value=${file} />`;

/** @param {{country?: string}} props */
export const Flag = ({ country }) => country && html`<${Image} create=${countryFlag} value=${country} />`;

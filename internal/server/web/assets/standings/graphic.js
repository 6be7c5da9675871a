// The championship.

/** @type {import("../overlay/graphic.js").Mount} */
export function mount() {
  return { draw: () => false };
}

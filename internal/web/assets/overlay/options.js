// Every overlay's URL options. The overlays read them from here, and the home page builds its forms from here.

/**
 * @typedef {object} Option
 * @property {string} label
 * @property {string} [initial] The default, as it would be written in a URL.
 * @property {string} [hint] What an empty field means.
 * @property {string[]} [choices]
 * @property {boolean} [many] Any of the choices, with commas between them.
 * @property {[min: number, max: number, step: number]} [range]
 */

/** @type {Record<string, Option>} */
const COMMON = {
  theme: { label: "Theme", choices: ["dark", "light"], initial: "dark" },
  accent: { label: "Accent colour", hint: "1f4fe8" },
  scale: { label: "Scale", range: [0.25, 4, 0.05], initial: "1" },
  feed: { label: "Feed", hint: "the live one" },
  delay: { label: "Delay", hint: "such as 30s" },
  css: { label: "Your style sheet", hint: "in --overlays" },
};

/** @type {Record<string, Option>} */
const PAGING = {
  rows: { label: "Rows", range: [1, 256, 1], initial: "24" },
  top: { label: "Rows that stay", range: [0, 255, 1], hint: "half, up to 10" },
  cycle: { label: "Seconds a turn", range: [1, 600, 1], initial: "10" },
};

/** @type {Option} */
const PRECISION = { label: "Decimals", range: [0, 3, 1], hint: "automatic" };
/** @type {Option} */
const CLASS = { label: "Class", hint: "all" };

/**
 * @typedef {object} Overlay
 * @property {string} title
 * @property {string} about
 * @property {(chosen: Options) => [width: number, height: number]} size Of a source that holds it, at scale 1.
 * @property {Record<string, Option>} options
 */

/** @type {Record<string, Overlay>} */
export const OVERLAYS = {
  tower: {
    title: "Timing tower",
    about: "The running order with gaps, tyres and flags. A long field pages while the top stays.",
    size: (chosen) => [Math.max(660, 130 * chosen.list("columns").length), Math.max(1080, 216 + 36 * (chosen.number("rows") ?? 0))],
    options: {
      columns: {
        label: "Columns (both: gap and interval in turn)", many: true, initial: "class,number,name,tyre,both",
        choices: ["class", "number", "code", "name", "fullname", "team", "change", "tyre", "age", "stops", "pit", "both", "gap", "interval", "last", "best"],
      },
      title: { label: "Title", hint: "the track" },
      class: CLASS,
      ...PAGING,
      precision: PRECISION,
      ...COMMON,
    },
  },
  battle: {
    title: "Battle",
    about: "The fight on camera, or the closest one, with its trend, the tyres and a forecast of the catch.",
    size: () => [960, 180],
    options: {
      follow: { label: "Follow", choices: ["focus", "closest"], initial: "focus" },
      racer: { label: "Racer", hint: "id, number or code" },
      class: CLASS,
      within: { label: "Within, seconds", range: [0.1, 3600, 0.1], initial: "5" },
      title: { label: "Title", hint: "Battle for…" },
      precision: PRECISION,
      ...COMMON,
    },
  },
  strategy: {
    title: "Strategy",
    about: "The field's stints, and where one racer would rejoin if it stopped now. The game must send pit stops or tyres.",
    size: (chosen) => [760, chosen.text("show") === "window" ? 190 : 260 + 30 * (chosen.number("rows") ?? 0)],
    options: {
      show: { label: "Show", choices: ["both", "stints", "window"], initial: "both" },
      racer: { label: "Racer", hint: "the one on camera" },
      class: CLASS,
      title: { label: "Title", hint: "Stints" },
      ...PAGING,
      precision: PRECISION,
      ...COMMON,
    },
  },
  driver: {
    title: "Driver",
    about: "One racer's position and time. Expanded, it adds splits, potential, penalties and warnings.",
    size: (chosen) => [440, chosen.text("mode") === "expanded" ? 600 : 200],
    options: {
      mode: { label: "Mode", choices: ["compact", "expanded"], initial: "compact" },
      racer: { label: "Racer", hint: "the one on camera" },
      precision: PRECISION,
      ...COMMON,
    },
  },
  map: {
    title: "Track map",
    about: "The circuit, learnt from the cars within a lap. A ring if the game sends no positions.",
    size: () => [520, 560],
    options: {
      label: { label: "Cars show", choices: ["pos", "number", "code", "none"], initial: "pos" },
      shape: { label: "Shape", choices: ["circuit", "ring"], initial: "circuit" },
      rotate: { label: "Rotate, degrees", range: [-360, 360, 1], initial: "0" },
      mirror: { label: "Mirror", choices: ["no", "yes"], initial: "no" },
      class: CLASS,
      title: { label: "Title", hint: "the track" },
      ...COMMON,
    },
  },
};

/**
 * Reads an overlay's options. A value that makes no sense gives the default, since nobody can be told on air.
 * @param {string} overlay
 * @param {string | Record<string, string>} [search]
 */
export function readOptions(overlay, search = location.search) {
  const query = new URLSearchParams(search);
  const { options } = OVERLAYS[overlay];
  const given = (/** @type {string} */ name) => query.get(name)?.trim() || undefined;

  /** @param {string} name */
  function list(name) {
    const { choices = [], initial = "" } = options[name];
    const chosen = (given(name) ?? "").toLowerCase().split(/[\s,]+/).filter((word) => choices.includes(word));
    return chosen.length ? [...new Set(chosen)] : initial.split(",");
  }

  return {
    list,
    text: (/** @type {string} */ name) => (options[name].choices ? list(name)[0] : given(name)),
    number(/** @type {string} */ name) {
      const { range: [min, max, step] = [0, 0, 0], initial } = options[name];
      const value = [given(name), initial].map(Number).find(Number.isFinite);
      return value === undefined ? undefined : Math.min(max, Math.max(min, step === 1 ? Math.round(value) : value));
    },
  };
}

/** @typedef {ReturnType<typeof readOptions>} Options */

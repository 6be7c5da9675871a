// What each graphic's picture is of: the whole field, with a sheet for each class if it is grouped.

/** @import { Race } from "../../racefeed.js" */
/** @import { Options } from "../overlay/options.js" */
/** @import { Page } from "../sheet/pages.js" */

import { startingOrder } from "../grid/order.js";
import { gridSheet } from "../grid/sheet.js";
import { getDelayed } from "../lib/daemon.js";
import { positioned } from "../lib/field.js";
import { isRace, kindName } from "../lib/session.js";
import { classificationOf } from "../results/classification.js";
import { resultsSheet } from "../results/sheet.js";
import { groups } from "../sheet/pages.js";
import { standingsSheet } from "../standings/sheet.js";
import { championships, stage } from "../standings/table.js";

/**
 * @typedef {object} Subject
 * @property {{element: HTMLElement, length: number, draw: () => void}[]} sheets
 * @property {(string | undefined)[]} name The parts of its file's name.
 */

/** @type {(route: string, query?: import("../lib/daemon.js").Query) => Promise<any>} Throws the daemon's reason if it refuses. */
export async function need(route, query) {
  const { data, error } = await getDelayed(route, query);
  if (!data) throw new Error(error);
  return data;
}

/**
 * @template D, R
 * @param {D} data
 * @param {{className?: string, field: R[]}[]} fields
 * @param {() => {element: HTMLElement, update: (data: D, pages: Page<R>[], turn: number) => void}} create
 */
const sheetsOf = (data, fields, create) => fields.filter(({ field }) => field.length).map((group) => {
  const { element, update } = create();
  return { element, length: group.field.length, draw: () => update(data, [{ ...group, rows: group.field }], 0) };
});

/** @param {Race} race */
const nameOf = (race) => [race.started_at && new Date(race.started_at).toLocaleDateString("sv"), race.track, race.name ?? kindName(race)];

/** @type {Record<string, (options: Options, texts: Record<string, string>) => Promise<Subject>>} */
export const SUBJECTS = {
  async results(options) {
    const { race, run, feed } = options;
    const shown = classificationOf(await need("v1/results", race ? { race } : { run, feed }));
    return { sheets: sheetsOf(shown, groups(shown.standings, options), () => resultsSheet(options, true)), name: [...nameOf(shown.race), options.class, "results"] };
  },

  async grid(options, texts) {
    const source = texts.race ? classificationOf(await need("v1/results", { race: texts.race })) : await need("v1/state", { feed: options.feed });
    const { race } = source;
    const standings = positioned(race, source.standings);
    const order = startingOrder({ race, standings });
    if (!order.pole && race.phase === "finished") throw new Error("the grid of this session is not known");
    const times = isRace(race) && race.key ? (await need("v1/grid", { race: race.key })).qualifying_ms : undefined;
    return { sheets: sheetsOf({ race, standings, order, times }, groups(order.rows, options), () => gridSheet(options)), name: [...nameOf(race), options.class, "grid"] };
  },

  async standings(options, texts) {
    const { season, of, after } = options;
    const table = await need("v1/standings", { season, of, after, race: texts.race, live: texts.live });
    return {
      sheets: sheetsOf(table, championships(table, options.class), () => standingsSheet(options)),
      name: [table.season, of, options.class, "standings", table.live ? "as it stands" : stage(table)],
    };
  },
};

// Changes to the show.

import { call } from "../lib/key.js";
import { toast } from "../ui/toast.js";

/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();

/**
 * Changes the show, and reports whether that worked. Changes are sent in turn, so that the last one wins.
 * @param {object} patch
 */
export async function changeShow(patch) {
  const sent = lastChange.then(() => call("PATCH", "v1/show", {}, patch));
  lastChange = sent;
  const { error } = await sent;
  toast(error);
  return !error;
}

/** @type {(name: string, patch: object) => Promise<boolean>} */
export const changeGraphic = (name, patch) => changeShow({ graphics: { [name]: patch } });

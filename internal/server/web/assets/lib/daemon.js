// Requests and connections to the daemon that served this page.

import { connect, pageOptions } from "../../racefeed.js";

const ROOT = new URL("../../", import.meta.url);
const TIMEOUT_MS = 15_000;
/** A tablet on a weak network needs longer to send a file. */
const UPLOAD_TIMEOUT_MS = 300_000;

/** @typedef {Record<string, string | number | undefined>} Query An empty value is left out. */

/** @param {import("../../racefeed.js").Options} [options] Laid over the feed, delay and token of the page's address. */
export const connectPage = (options) => connect({ ...pageOptions(), url: ROOT, ...options });

/**
 * The address of a route or a page, with the token.
 * @param {string} route Without a leading slash.
 * @param {Query} [query]
 */
export function address(route, query = {}) {
  const url = new URL(route, ROOT);
  for (const [name, value] of Object.entries({ ...query, token: pageOptions().token })) {
    if (value !== undefined && value !== "") url.searchParams.set(name, String(value));
  }
  // A list is easier to read and edit with its commas as they are.
  return url.href.replaceAll("%2C", ",");
}

/**
 * The address of a route or a page, with the token and this page's delay.
 * @type {typeof address}
 */
export const delayedAddress = (route, query) => address(route, { ...query, delay: pageOptions().delay });

/**
 * Sends JSON, or a Blob as it is, and receives JSON. It never throws: `status` is 0 if the daemon did not answer.
 * @param {string} method
 * @param {string} url
 * @param {object} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<{status: number, data?: any, etag?: string, error?: string, timedOut?: boolean}>}
 */
export async function request(method, url, body, headers) {
  const signal = AbortSignal.timeout(body instanceof Blob ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS);
  try {
    const sent = body instanceof Blob || !body ? body : new Blob([JSON.stringify(body)], { type: "application/json" });
    const response = await fetch(url, { method, body: sent, headers, signal });
    const data = response.status === 204 ? {} : await response.json();
    return response.ok ? { status: response.status, data, etag: response.headers.get("ETag") ?? undefined } : { status: response.status, error: data.error };
  } catch {
    return { status: 0, error: "racefeedd is not answering", timedOut: signal.aborted };
  }
}

/** @type {(route: string, query?: Query) => ReturnType<typeof request>} */
export const getJSON = (route, query) => request("GET", address(route, query));

/** @type {typeof getJSON} Asks for the answer that goes with this page's picture. */
export const getDelayed = (route, query) => request("GET", delayedAddress(route, query));

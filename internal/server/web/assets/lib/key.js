// The control key, which this browser remembers, and requests that carry it.

import { address, getJSON, request } from "./daemon.js";
import { recall, remember } from "./storage.js";

/** The key that was last accepted, for a browser that remembers nothing. */
let accepted = "";
/** A key that has yet to be tried. It replaces the remembered one only if it is right, since a link may be old. */
let offered = "";

export const controlKey = () => recall("control-key") || accepted;

/** @param {string} text A key, or the link that has one. */
export function offerKey(text) {
  const query = text.match(/^https?:.*?(\?.*)$/)?.[1];
  offered = (query && new URLSearchParams(query).get("key")) || text;
}

/** Moves the key out of the address bar, which a stream or a screenshot may show, and reports whether there was one. */
export function takeKeyFromAddress() {
  const url = new URL(location.href);
  offered = url.searchParams.get("key") ?? "";
  url.searchParams.delete("key");
  history.replaceState(null, "", url);
  return !!offered;
}

/**
 * The address and the headers of a request with the control key.
 * @param {string} route
 * @param {import("./daemon.js").Query} [query]
 * @returns {{url: string, headers: Record<string, string>}}
 */
export function withKey(route, query, key = controlKey()) {
  // A header keeps the key out of a proxy's log, but can only hold ASCII.
  const inHeader = /^[!-~]+$/.test(key);
  return { url: address(route, { ...query, key: inHeader ? undefined : key }), headers: inHeader ? { Authorization: `Bearer ${key}` } : {} };
}

/**
 * A request with the control key.
 * @param {string} method
 * @param {string} route
 * @param {import("./daemon.js").Query} [query]
 * @param {object} [body]
 * @param {{key?: string, headers?: Record<string, string>}} [options]
 */
export function call(method, route, query, body, { key = controlKey(), headers } = {}) {
  const keyed = withKey(route, query, key);
  return request(method, keyed.url, body, { ...headers, ...keyed.headers });
}

/**
 * Asks for /v1/control with the key on offer, and failing that with the one that is remembered.
 * @returns {Promise<Awaited<ReturnType<typeof request>> & {hadKey: boolean}>}
 */
export async function tryKey() {
  const key = offered;
  if (key) {
    const answer = await call("GET", "v1/control", {}, undefined, { key });
    if (answer.status && offered === key) offered = "";
    if (answer.data) remember("control-key", (accepted = key));
    if (answer.data || !answer.status || !controlKey()) return { ...answer, hadKey: true };
  }
  if (controlKey()) return { ...(await call("GET", "v1/control")), hadKey: true };
  // Asking without a key would only put a refusal in the daemon's log.
  const { status, data } = await getJSON("healthz");
  return { status: status && (data?.role === "edge" ? 404 : 401), hadKey: false };
}

// What the reader has chosen. It lives in the page's address, so that a link, a reload and the back button keep it.

import { go, linkTo } from "../timing/url.js";
import { useListener } from "../ui/hooks.js";
import { useState } from "../ui/preact.js";

/** @returns {[chosen: Record<string, string>, change: (changes: Record<string, string>) => void]} An empty value takes a choice away. */
export function useAddress() {
  const [search, setSearch] = useState(location.search);
  useListener(window, "popstate", () => setSearch(location.search));
  return [Object.fromEntries(new URLSearchParams(search)), (changes) => go(linkTo(changes))];
}

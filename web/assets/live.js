// @ts-check
// Keeps the part of a page that may change up to date. Every page works without it.
"use strict";

const PAUSE_MS = 1000;

/** @returns {Promise<void>} */
async function refresh() {
  const shown = document.getElementById("live");
  if (!shown?.hasAttribute("data-changing")) return;
  const start = performance.now();
  try {
    if (!document.hidden) await replace(shown);
    document.body.classList.remove("offline");
  } catch {
    document.body.classList.add("offline");
  }
  // A server that is slow to answer is asked less often.
  setTimeout(refresh, PAUSE_MS + 4 * (performance.now() - start));
}

/**
 * @param {HTMLElement} shown
 * @returns {Promise<void>}
 */
async function replace(shown) {
  const reply = await fetch(location.href);
  if (reply.status >= 500) throw new Error(reply.statusText);
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("live");
  if (!fresh) return location.reload();
  const focused = shown.contains(document.activeElement) ? document.activeElement : null;
  const isInUse = shown.matches(":active") || getSelection()?.type === "Range";
  if (isInUse || fresh.isEqualNode(shown)) return;
  /** @type {(root: Element) => HTMLElement[]} */
  const stops = (root) => [...root.querySelectorAll(":is(a, button, .scroll)")].filter((e) => e instanceof HTMLElement);
  const before = stops(shown).map((stop) => ({ hadFocus: stop === focused, scroll: stop.scrollLeft }));
  shown.replaceWith(fresh);
  stops(fresh).forEach((stop, place) => {
    stop.scrollLeft = before[place]?.scroll ?? 0;
    if (focused?.id ? stop.id === focused.id : before[place]?.hadFocus) stop.focus({ preventScroll: true });
  });
}

setTimeout(refresh, PAUSE_MS);

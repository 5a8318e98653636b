// Runs the page: the list of results, the address after `#`, and the keys.
"use strict";

const PAGE_LENGTH = 60;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const box = /** @type {HTMLInputElement} */ (byId("search"));
const links = () => [...byId("results").querySelectorAll("a")];

/** @param {Match} match */
function result({ row, extension }) {
  const link = element(
    "a",
    { href: address(row.name) },
    element("strong", {}, row.name),
    element("small", {}, count(row.versions, "version")),
    element("span", {}, extension ? `Provides ${extension}` : row.description),
  );
  return element("li", {}, link);
}

/** @param {Match[]} matches @param {number} total */
function showResults(matches, total) {
  byId("results").replaceChildren(...matches.map(result));
  byId("status").textContent = total ? count(total, "result") : "Nothing matches. Try fewer or shorter words.";
  byId("more").hidden = matches.length >= total;
}

/** @param {number} length */
async function runSearch(length) {
  const query = box.value;
  const matches = await search(query);
  if (query === box.value) showResults(matches.slice(0, length), matches.length);
}

/** The name or module in the page's address. */
function requestInAddress() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

async function followAddress() {
  const request = requestInAddress();
  const parts = request ? await detailsOf(request) : [];
  if (request !== requestInAddress()) return;

  byId("details").replaceChildren(...parts);
  document.body.classList.toggle("reading", request !== "");
  if (request) {
    for (const link of links()) link.ariaCurrent = link.hash === location.hash ? "true" : null;
    byId("details").scrollTop = 0;
    byId("details").focus();
  } else if (document.activeElement !== box) {
    links().find((link) => link.ariaCurrent)?.focus();
  }
}

/** @param {KeyboardEvent} event */
async function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const stops = [box, ...links()];
  const at = stops.findIndex((stop) => stop === event.target);
  if (event.key === "/" && at !== 0) {
    event.preventDefault();
    box.focus();
    box.select();
  } else if (event.key === "Escape" && at !== 0) {
    if (location.hash) location.hash = "";
    else box.focus();
  } else if (at >= 0 && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
    event.preventDefault();
    stops[at + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  } else if (at === 0 && event.key === "Enter") {
    await runSearch(PAGE_LENGTH);
    links()[0]?.click();
  }
}

async function start() {
  /** @type {Start} */
  const { title, names, modules, rows } = await load("start");
  document.title = title;
  byId("title").textContent = title;
  byId("totals").textContent = `${count(names, "package")} · ${count(modules, "module")}`;
  showResults(rows.map((row) => ({ row })), names);
  if (box.value) await runSearch(PAGE_LENGTH);
  await followAddress();
}

box.addEventListener("focus", everything);
box.addEventListener("input", async () => {
  if (location.hash) location.hash = "";
  await runSearch(PAGE_LENGTH);
  byId("status").scrollIntoView({ block: "nearest" });
});
byId("more").addEventListener("click", async () => {
  const shown = links().length;
  await runSearch(shown + 4 * PAGE_LENGTH);
  links()[shown]?.focus();
});
addEventListener("hashchange", followAddress);
addEventListener("keydown", onKey);
addEventListener("unhandledrejection", ({ reason }) => {
  byId("failure").textContent = reason.message;
  byId("failure").hidden = false;
});
start();

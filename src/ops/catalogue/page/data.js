// Loads the catalogue's data, and searches it. Data comes as scripts, since file:// forbids fetch.
"use strict";

/**
 * @typedef {{name: string, description: string, versions: number, extensions: string[], part: string}} Row
 * @typedef {{title: string, names: number, modules: number, rows: Row[]}} Start
 * @typedef {{any_of: string[], is_optional: boolean}} Need
 * @typedef {{module: string, label: string, is_default: boolean, state: "works" | "forbidden" | "broken",
 *   lines: string[], description: string, homepage: string, help: string, needs: Need[], extensions: string[]}} Version
 * @typedef {{name: string, versions: Version[]}} Software
 * @typedef {{row: Row, extension?: string}} Match
 * @typedef {{row: Row, name: string, extensions: string, text: string}} Searchable
 */

/** @type {Map<string, Promise<any>>} */
const requested = new Map();
/** @type {Map<string, unknown>} */
const arrived = new Map();

/** Each data file calls this. @param {string} file @param {unknown} data */
function catalogueData(file, data) {
  arrived.set(file, data);
}

/** Loads a data file once. @param {string} file @returns {Promise<any>} */
function load(file) {
  const loading = requested.get(file) ?? new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = `catalogue/${file}.js`;
    script.onload = () => resolve(arrived.get(file));
    script.onerror = () => {
      requested.delete(file);
      reject(new Error(`Could not load catalogue/${file}.js. Try reloading the page.`));
    };
    document.head.append(script);
  });
  requested.set(file, loading);
  return loading;
}

/** @type {Searchable[] | undefined} */
let searchable;

/** Every row, with its texts in lower case. @returns {Promise<Searchable[]>} */
async function everything() {
  /** @type {Row[]} */
  const rows = await load("search");
  searchable ??= rows.map((row) => {
    const name = row.name.toLowerCase();
    const extensions = `\n${row.extensions.join("\n")}\n`.toLowerCase();
    return { row, name, extensions, text: name + extensions + row.description.toLowerCase() };
  });
  return searchable;
}

/** How well a word matches. The lowest is the best. @param {Searchable} item @param {string} word */
function rank(item, word) {
  if (item.name === word) return 0;
  if (item.name.startsWith(word)) return 1;
  if (item.name.includes(word)) return 2;
  if (item.extensions.includes(`\n${word}\n`)) return 3;
  return item.row.description.toLowerCase().includes(word) ? 4 : 5;
}

/** The rows that have every word, best first. @param {string} query @returns {Promise<Match[]>} */
async function search(query) {
  // In `gcc/12.2`, only the name is looked for.
  const words = query.toLowerCase().replace(/\/(\d\S*)?(?=\s|$)/g, "").trim().split(/\s+/);
  const [first] = words;
  return (await everything())
    .filter((item) => words.every((word) => item.text.includes(word)))
    .map((item) => ({ row: item.row, place: rank(item, first) }))
    .sort((one, other) => one.place - other.place)
    .map(({ row, place }) => {
      if (place === 3) return { row, extension: row.extensions.find((name) => name.toLowerCase() === first) };
      if (place === 5) return { row, extension: row.extensions.find((name) => name.toLowerCase().includes(first)) };
      return { row };
    });
}

/** The row of a name or of a module. @param {Searchable[]} items @param {string} request */
function rowOf(items, request) {
  const path = request.split(/[@ ]/)[0];
  const above = items.filter(({ row }) => row.name === request || `${path}/`.startsWith(`${row.name}/`));
  return above.at(-1)?.row;
}

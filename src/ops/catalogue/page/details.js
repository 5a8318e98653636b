// Lays out one piece of software. A modulefile's words only ever become text nodes.
"use strict";

const NOTICES = {
  forbidden: "The site does not allow this version to be loaded.",
  broken: "This version's modulefile failed when the catalogue was written.",
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** The link to a name or a module. @param {string} request */
function address(request) {
  return `#${encodeURIComponent(request).replaceAll("%2F", "/")}`;
}

/** A heading and its content, or nothing. @param {string} title @param {Node[]} content */
function section(title, content) {
  return content.length ? [element("h3", {}, title), ...content] : [];
}

/** @param {(Node | string)[][]} items */
function chips(items) {
  const list = element("ul", { className: "chips" });
  for (const item of items) list.append(element("li", {}, ...item));
  return items.length ? [list] : [];
}

/** @param {string} line */
function loadLine(line) {
  const code = element("code", {}, line);
  const button = element("button", { ariaLive: "polite" }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(line);
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain http has no clipboard.
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
  };
  return element("div", { className: "load" }, code, button);
}

/** The alternatives, as links if the catalogue has them. @param {Need} need @param {Searchable[]} items */
function needParts(need, items) {
  const parts = need.any_of.flatMap((request) => [
    " or ",
    rowOf(items, request) ? element("a", { href: address(request) }, request) : request,
  ]);
  return [...parts.slice(1), need.is_optional ? " (optional)" : ""];
}

/** @param {Version} version @param {Searchable[]} items */
function versionParts(version, items) {
  const { state, lines, homepage } = version;
  const loading = state === "works" ? lines.map(loadLine) : [element("p", { className: "notice" }, NOTICES[state])];
  const isWeb = /^https?:\/\//i.test(homepage);
  const home = isWeb ? element("a", { href: homepage, rel: "noreferrer" }, homepage) : element("span", {}, homepage);
  return [
    ...section(lines.length > 1 ? "Load it with one of these" : "Load it", loading),
    ...section("Homepage", homepage ? [home] : []),
    ...section("Dependencies", chips(version.needs.map((need) => needParts(need, items)))),
    ...section("Help", version.help ? [element("pre", {}, version.help)] : []),
    ...section("Extensions", chips(version.extensions.map((name) => [name]))),
  ];
}

/** What the pane shows for a name or a module. @param {string} request @returns {Promise<Node[]>} */
async function detailsOf(request) {
  const items = await everything();
  const row = rowOf(items, request);
  /** @type {Software[]} */
  const part = row ? await load(row.part) : [];
  const software = part.find(({ name }) => name === row?.name);
  const back = element("a", { className: "back", href: "#" }, "← Back to the list");
  if (!software) return [back, element("p", { className: "notice" }, `The catalogue has no ${request}.`)];

  const { versions } = software;
  const labels = versions.map(({ label, is_default }) => (is_default ? `${label} (default)` : label));
  const picker = element("select", { ariaLabel: "Version" }, ...labels.map((label) => element("option", {}, label)));
  const named = versions.findIndex(({ module }) => module === request.replace("@", "/"));
  picker.selectedIndex = named >= 0 ? named : Math.max(0, versions.findIndex(({ is_default }) => is_default));

  const description = element("p");
  const body = element("div", { id: "version" });
  const show = () => {
    const version = versions[picker.selectedIndex];
    description.textContent = version.description;
    body.replaceChildren(...versionParts(version, items));
  };
  picker.onchange = () => {
    history.replaceState(null, "", address(versions[picker.selectedIndex].module));
    show();
  };
  show();
  return [back, element("h2", {}, software.name), description, ...section(count(versions.length, "version"), [picker]), body];
}

/** Such as "1,200 versions". @param {number} number @param {string} noun */
function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

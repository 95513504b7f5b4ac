// Sorting and searching of tables, saving and enlarging of figures, and the contents' marker.
// Users' text enters the page only as text nodes, through element().
"use strict";

const byId = id => document.getElementById(id);
const grouped = n => n.toLocaleString("en-US");
const count = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function action(text, onclick) {
  return element("a", { href: "#", onclick: event => { event.preventDefault(); onclick(); } }, text);
}

function save(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// onRowsShown is replaced by explore.js, which makes the names in them clickable.
let onRowsShown = rows => {};

function animate(listing) {
  const glance = 10, step = 100;
  const body = listing.querySelector("tbody"), status = listing.querySelector(".status");
  const headings = [...listing.querySelectorAll("th")], original = [...body.rows];
  const search = element("input", { type: "search", placeholder: "Search this table", ariaLabel: "Search this table" });
  let rows = original, limit = glance, texts;

  function refresh() {
    const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (terms.length) texts ??= new Map(original.map(row => [row, [...row.cells].map(cell => cell.textContent).join("\t").toLowerCase()]));
    const matching = rows.filter(row => terms.every(term => texts.get(row).includes(term)));
    const shown = matching.slice(0, limit);
    for (const row of shown) row.hidden = false;
    body.replaceChildren(...shown);
    onRowsShown(shown);
    const total = count(matching.length, terms.length ? "matching row" : "row");
    status.replaceChildren(shown.length < matching.length ? `Showing ${grouped(shown.length)} of ${total}. ` : `${total}. `);
    if (shown.length < matching.length) status.append(action("Show more", () => { limit += step; refresh(); }), " ");
    if (shown.length > glance) status.append(action("Show fewer", () => { limit = glance; refresh(); }), " ");
  }

  function sort(heading, column) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1, numeric = heading.classList.contains("n");
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = numeric ? (a, b) => a - b || 0 : new Intl.Collator("en", { numeric: true }).compare;
    const keyed = original.map(row => {
      const text = row.cells[column].textContent.trim();
      const number = Number(text.replaceAll("−", "-").replaceAll(",", "").replace("∞", "Infinity"));
      return { row, missing: text === "", key: numeric ? number : text };
    });
    rows = keyed.sort((a, b) => a.missing - b.missing || sign * compare(a.key, b.key)).map(k => k.row);
    refresh();
  }

  headings.forEach((heading, column) => {
    heading.replaceChildren(element("button", { type: "button", onclick: () => sort(heading, column) }, heading.textContent));
  });
  if (original.length > glance) listing.querySelector("summary").after(search);
  search.oninput = refresh;
  body.onclick = ({ target }) => {
    if (target.matches("td") && (target.scrollWidth > target.clientWidth || target.matches(".open"))) target.classList.toggle("open");
  };
  refresh();
}

// equip lets a figure be saved, and enlarged where the page has to shrink it.
function equip(figure) {
  const art = figure.querySelector(".art"), svg = art.firstElementChild;
  const file = () => new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  const zoom = action("Enlarge", () => { zoom.textContent = art.classList.toggle("large") ? "Show whole" : "Enlarge"; });
  figure.querySelector("figcaption").append(" ", action("Save SVG", () => save(file(), figure.id + ".svg")), " ", zoom);
  new ResizeObserver(() => { zoom.hidden = art.clientWidth > 0.85 * svg.viewBox.baseVal.width; }).observe(art);
}

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".listing").forEach(animate);
  document.querySelectorAll("figure").forEach(equip);

  const copy = byId("copy-methods");
  copy.hidden = !navigator.clipboard;
  copy.onclick = () => navigator.clipboard.writeText(byId("methods-text").innerText).then(
    () => { copy.textContent = "Copied"; },
    () => getSelection().selectAllChildren(byId("methods-text")));

  const watcher = new IntersectionObserver(entries => {
    for (const { target, isIntersecting } of entries) {
      document.querySelector(`nav a[href="#${target.id}"]:not(.brand)`).classList.toggle("here", isIntersecting);
    }
  }, { rootMargin: "-20% 0px -79.9% 0px" });
  document.querySelectorAll("section").forEach(section => watcher.observe(section));
});

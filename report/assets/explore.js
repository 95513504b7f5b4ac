// The look-up of genes, miRNAs, modules and pathways. index.go describes the data.
"use strict";

const study = JSON.parse(byId("index").textContent);
const lncRNAs = new Set(study.lncRNAs), miRNAs = new Set(study.miRNAs);
const kindOf = id => miRNAs.has(id) ? "miRNA" : lncRNAs.has(id) ? "lncRNA" : "gene";
const spell = v => v === null ? "" : String(v !== 0 && Math.abs(v) < 1e-4 ? v.toExponential() : v).replaceAll("-", "−");
const asEdge = ([a, b, weight, p, shared, ...named]) => ({ a, b, weight, p, shared, named });

// entries holds, for each name, the gene or miRNA and the sets that bear it.
const entries = new Map(study.names.map((name, id) => [name, { name, id, sets: [] }]));
for (const set of study.sets) {
  if (!entries.has(set.name)) entries.set(set.name, { name: set.name, sets: [] });
  entries.get(set.name).sets.push(set);
}

// link returns a name that shows its entry when clicked.
function link(name, show = () => showEntry(entries.get(name))) {
  return action(name, () => {
    byId("query").value = name;
    byId("suggestions").replaceChildren();
    show();
    byId("explore").scrollIntoView();
  });
}
const nameLink = id => link(study.names[id], () => showName(id));
const setLink = set => link(set.name, () => showSet(set));
const joined = nodes => nodes.flatMap((node, i) => i ? [", ", node] : [node]);

// cellLink links a name in a table. Modules of different stages may share a name, and a gene may share it too:
// the column, the row's collection or query, and the section say which is meant.
function cellLink(name, cell) {
  const { sets } = entries.get(name), row = [...cell.parentNode.cells].map(other => other.textContent.trim());
  const column = cell.closest("table").tHead.rows[0].cells[cell.cellIndex].title, section = cell.closest("section")?.id;
  if (!sets.length || !["module", "pathway"].includes(column)) return link(name);
  const set = sets.find(set => row.includes(set.section)) ?? sets.find(set => row.includes(set.query)) ?? sets.find(set => set.section === section);
  return link(name, () => showSet(set ?? likeliest(sets)));
}

onRowsShown = rows => {
  for (const cell of rows.flatMap(row => [...row.querySelectorAll("td:not(.n, :has(a))")])) {
    const text = cell.textContent.trim(), names = entries.has(text) ? [text] : text.split(", ");
    if (names.some(name => entries.has(name))) cell.replaceChildren(...joined(names.map(name => entries.has(name) ? cellLink(name, cell) : name)));
  }
};

function miRNAsOf(edge) {
  const more = edge.shared - edge.named.length;
  return [...joined(edge.named.map(nameLink)), more ? ` and ${grouped(more)} more` : ""];
}

// listing returns a table like the page's own, without its empty columns. A column is [heading, cell of an item, whether numeric].
function listing(title, items, columns, note = "") {
  if (!items.length) return "";
  const most = 1000, rows = items.slice(0, most).map(item => columns.map(([, cell, numeric]) => element("td", { className: numeric ? "n" : "" }, ...[cell(item)].flat())));
  const used = (_, j) => rows.some(cells => cells[j].textContent);
  const made = element("details", { className: "listing", open: true },
    element("summary", {}, title),
    element("div", { className: "scroll" }, element("table", {},
      element("thead", {}, element("tr", {}, ...columns.filter(used).map(([heading, , numeric]) => element("th", { className: numeric ? "n" : "" }, heading)))),
      element("tbody", {}, ...rows.map(cells => element("tr", {}, ...cells.filter(used)))))),
    element("p", { className: "foot" }, element("span", { className: "status" }), items.length > most ? `Only the top ${grouped(most)} of ${count(items.length, "row")} are here. ` : "", note));
  animate(made);
  return made;
}

function setListing(title, sets) {
  return listing(title, sets, [["Name", setLink], ["From", set => set.source], ["Genes", set => grouped(set.genes.length), true], ["Result", set => set.note]]);
}

function nameList(title, ids) {
  if (!ids.length) return [];
  const most = 100, list = element("p", { className: "names" }, ...ids.slice(0, most).map(nameLink));
  if (ids.length > most) list.append(action(`and ${grouped(ids.length - most)} more`, () => list.replaceChildren(...ids.map(nameLink))));
  return [element("h4", {}, title), list];
}

function edgesWhere(network, test) {
  return network.edges.filter(test).map(asEdge).sort((e, f) => Math.abs(f.weight) - Math.abs(e.weight));
}

function present(title, summary, details, drawings) {
  byId("answer").replaceChildren(element("h3", {}, title), element("p", {}, summary));
  byId("details").replaceChildren(...details);
  offer(drawings.filter(drawing => drawing.edges.length));
}

// showName shows a gene with its partners, or a miRNA with the edges that it explains.
function showName(id) {
  const name = study.names[id], isMiRNA = miRNAs.has(id);
  const sets = study.sets.filter(set => set.genes.includes(id) || set.miRNAs.includes(id));
  const modules = sets.filter(set => !set.query), pathways = sets.filter(set => set.query);
  const facts = modules.length ? [count(modules.length, "module")] : [], details = [setListing("Modules", modules), setListing("Pathways", pathways)], drawings = [];
  if (pathways.length) facts.push(count(pathways.length, "pathway"));
  for (const network of study.networks) {
    const edges = edgesWhere(network, e => e[0] === id || e[1] === id || isMiRNA && e.includes(id, 5));
    const total = network.degrees[id] ?? edges.length, partial = network.edges.length < network.total;
    const ends = id in network.degrees ? [["Partner", e => nameLink(e.a === id ? e.b : e.a)]] : [["Gene A", e => nameLink(e.a)], ["Gene B", e => nameLink(e.b)]];
    if (total) facts.push(`${partial && !(id in network.degrees) ? "at least " : ""}${count(total, "edge")} of “${network.source}”`);
    details.push(listing(`${id in network.degrees ? "Partners" : "Edges"} in “${network.source}”`, edges,
      [...ends, [network.measure, e => spell(e.weight), true], ["Adjusted p", e => spell(e.p), true], ["Shared miRNAs", miRNAsOf]],
      partial && (edges.length < total || !(id in network.degrees)) ? `Only the strongest are here; all are in ${network.file}.` : ""));
    drawings.push(neighbourhood(network, id, edges));
  }
  drawings.push(...sets.filter(set => set.centre === id).map(membersOf), ...pathways.slice(0, 1).map(pathsTo));
  present(study.ids?.[id] && !name.includes(study.ids[id]) ? `${name} (${study.ids[id]})` : name, `This ${kindOf(id)} turns up in ${new Intl.ListFormat("en-GB").format(facts) || "the paths to a pathway"}.`, details, drawings);
}

function showSet(set) {
  const members = new Set(set.genes), noun = set.query ? "core gene" : "gene";
  const drawings = study.networks.map(network => moduleOf(network, set, edgesWhere(network, e => members.has(e[0]) && members.has(e[1]))));
  drawings.sort((d, e) => (e.network.source === set.source) - (d.network.source === set.source));
  const lnc = set.genes.filter(id => lncRNAs.has(id)), others = set.genes.filter(id => !lncRNAs.has(id));
  const genes = set.query ? [nameList("Core genes", others), nameList("lncRNAs of the query", lnc)] : [nameList("lncRNAs", lnc), nameList(lnc.length ? "Other genes" : "Genes", others)];
  present(set.name, `${set.note} It has ${count((set.query ? others : set.genes).length, noun)}, and comes from “${set.source}”.`, [
    ...genes.flat(), ...nameList("miRNAs", set.miRNAs),
    setListing("Others of this name", entries.get(set.name).sets.filter(other => other !== set)),
  ], [pathsTo(set), ...drawings, membersOf(set)]);
}

// likeliest prefers a module that has miRNAs to the candidate that it came from.
const likeliest = sets => sets.find(set => set.miRNAs.length) ?? sets[0];

// showEntry prefers a gene to the module that is named after it.
function showEntry({ id, sets }) {
  if (id === undefined) showSet(likeliest(sets));
  else showName(id);
}

// matches returns the entries whose name holds a text or whose ID is that text, in any letter case: equal ones first, then those that begin with it.
function matches(text) {
  const wanted = text.trim().toLowerCase(), byRank = [[], [], []];
  if (!wanted) return [];
  for (const entry of entries.values()) {
    const name = entry.lower ??= entry.name.toLowerCase(), at = name.indexOf(wanted);
    if (study.ids?.[entry.id]?.toLowerCase() === wanted) byRank[0].push(entry);
    else if (at >= 0) byRank[name === wanted ? 0 : at === 0 ? 1 : 2].push(entry);
  }
  return byRank.flat();
}

function suggest(found, prefix = "") {
  const most = 12;
  byId("suggestions").replaceChildren(prefix, ...found.slice(0, most).map(entry => link(entry.name)), found.length > most ? `and ${grouped(found.length - most)} more` : "");
}

byId("query").oninput = ({ target }) => suggest(matches(target.value));
byId("lookup").onsubmit = event => {
  event.preventDefault();
  const text = byId("query").value.trim(), found = matches(text);
  const exact = entries.get(text) ?? (found.length === 1 || found[0]?.lower === text.toLowerCase() ? found[0] : undefined);
  suggest(found.filter(entry => entry !== exact));
  if (exact) showEntry(exact);
  else if (text) present(text, found.length ? "Choose one of the names above." : "No module, edge or pathway of this report has that name. The gene may be in none, have been dropped, or go by another ID.", [], []);
};

// Begin with a module, or else the best-connected gene, drawn when it first comes into sight.
new IntersectionObserver(([{ isIntersecting }], observer) => {
  if (!isIntersecting) return;
  observer.disconnect();
  if (byId("answer").hasChildNodes()) return;
  const set = likeliest(study.sets);
  if (set) showSet(set);
  else showName(Number(Object.entries(study.networks[0].degrees).reduce((best, gene) => gene[1] > best[1] ? gene : best)[0]));
}, { rootMargin: "300px" }).observe(byId("explore"));

// The network view: one module or neighbourhood at a time, drawn by Cytoscape.js.
// A drawing is {label, title, edges, all, centre, network}: it shows some edges of all that there are.
"use strict";

const mostNodes = 36, mostEdges = 70;
const nodeLooks = {
  lncRNA: { colour: "#d55e00", shape: "diamond", symbol: "◆" },
  gene: { colour: "#0072b2", shape: "ellipse", symbol: "●" },
  miRNA: { colour: "#009e73", shape: "triangle", symbol: "▲" },
};
let graph;

// legible keeps as many of the strongest edges as can be read, and first those that bring in a new gene.
function legible(edges) {
  const nodes = new Set(), kept = new Set();
  for (const edge of edges) {
    const fresh = [edge.a, edge.b].filter(id => !nodes.has(id));
    if (!fresh.length || nodes.size + fresh.length > mostNodes) continue;
    fresh.forEach(id => nodes.add(id));
    kept.add(edge);
  }
  for (const edge of edges) if (kept.size < mostEdges && nodes.has(edge.a) && nodes.has(edge.b)) kept.add(edge);
  return [...kept];
}

function neighbourhood(network, id, edges) {
  const drawing = { network, label: network.source, all: network.degrees[id] ?? edges.length };
  if (!(id in network.degrees)) return { ...drawing, title: `Edges that share ${study.names[id]}`, edges: legible(edges) };
  return { ...drawing, title: `Neighbours of ${study.names[id]}`, edges: edges.slice(0, mostNodes - 6), centre: id };
}

function moduleOf(network, set, edges) {
  return { network, label: network.source, title: `Edges within ${set.name}`, edges: legible(edges), all: edges.length, focus: set.centre };
}

function pathsTo(set) {
  const edges = set.links.map(([a, b]) => ({ a, b }));
  return { label: "Paths from the query", title: `From the query to ${set.name}`, edges: legible(edges), all: edges.length, hint: "Lines are the shortest paths from the query to the core genes. " };
}

// membersOf joins a set's members to its central gene, or to the set itself, for when no network of the report holds them.
function membersOf(set) {
  const members = [...set.genes].filter(id => id !== set.centre).sort((a, b) => lncRNAs.has(b) - lncRNAs.has(a));
  const edges = members.slice(0, mostNodes - 6).map(id => ({ a: set.centre, b: id }));
  return { label: "Members only", title: `Members of ${set.name}`, edges, all: members.length, centre: set.centre, hub: set.name, hint: "Lines show membership. " };
}

// offer draws the first of some drawings, and lets the reader choose among them.
function offer(drawings) {
  const choice = byId("view-source");
  byId("view").hidden = !drawings.length;
  choice.hidden = drawings.length < 2;
  choice.replaceChildren(...drawings.map(drawing => element("option", {}, drawing.label)));
  choice.onchange = () => draw(drawings[choice.selectedIndex]);
  if (drawings.length) draw(drawings[0]);
}

function describe(edge, network) {
  const numbers = [[network.measure, edge.weight], ["adjusted p", edge.p]].filter(([, v]) => v !== null).map(([name, v]) => `${name} ${spell(v)}`);
  byId("view-detail").replaceChildren(nameLink(edge.a), " and ", nameLink(edge.b), numbers.length ? `: ${numbers.join(", ")}. ` : ". ",
    ...(edge.shared ? ["Shared miRNAs: ", ...miRNAsOf(edge), "."] : []));
}

function elementsOf({ edges, centre, focus, hub }, ids) {
  const strongest = Math.max(...edges.map(edge => Math.abs(edge.weight ?? 0)));
  return [
    ...ids.map(id => ({ data: {
      id: "n" + id, gene: id, name: study.names[id] ?? hub, size: id === centre ? 28 : id === focus ? 20 : 15,
      ...(id < 0 ? { colour: "#5c6770", shape: "round-rectangle" } : nodeLooks[kindOf(id)]),
    } })),
    ...edges.map(edge => ({ data: { source: "n" + edge.a, target: "n" + edge.b, edge, width: 1 + 1.5 * (Math.abs(edge.weight) / strongest || 0) ** 2 } })),
  ];
}

// arrange returns places on two arcs that face each other, where no label meets another. Linked genes lie
// close, and lncRNAs take the left arc unless there is a centre.
function arrange(ids, { edges, centre }, halfWidth) {
  const order = new Set(), visit = id => {
    if (order.has(id) || id === centre) return;
    order.add(id);
    for (const { a, b } of edges) if (a === id || b === id) visit(a === id ? b : a);
  };
  ids.forEach(visit);
  const all = [...order].sort((a, b) => lncRNAs.has(b) - lncRNAs.has(a)), lnc = all.filter(id => lncRNAs.has(id)).length;
  const split = centre === undefined && lnc > 0 && lnc < all.length ? lnc : Math.floor(all.length / 2);
  const arcs = [all.slice(0, split), all.slice(split)], rows = Math.max(split, all.length - split);
  const height = Math.max(20 * rows, Math.min(60 * rows, 400)), places = new Map([[centre, { x: 0, y: 0, side: 0 }]]);
  arcs.forEach((arc, k) => arc.forEach((id, i) => {
    const side = 2 * k - 1, level = (2 * i + 1) / arc.length - 1;
    places.set(id, { side, y: level * height / 2, x: side * halfWidth * Math.sqrt(1 - 0.8 * level ** 2) });
  }));
  return { places, height };
}

// bend returns how far an edge within one arc curves inwards, to pass clear of the genes between its ends.
function bend(from, to) {
  return from.side && from.side === to.side ? from.side * Math.sign(to.y - from.y) * (20 + 0.45 * Math.abs(to.y - from.y)) : 0;
}

function draw(drawing) {
  const { edges, network } = drawing, ids = [...new Set(edges.flatMap(edge => [edge.a, edge.b]))];
  const { places, height } = arrange(ids, drawing, Math.min(byId("graph").clientWidth / 4, 230)), place = node => places.get(node.data("gene"));
  byId("graph").style.height = Math.max(height + 40, 200) + "px";
  graph?.destroy();
  graph = cytoscape({
    container: byId("graph"), elements: elementsOf(drawing, ids), userZoomingEnabled: false, userPanningEnabled: false, boxSelectionEnabled: false, maxZoom: 1.15,
    layout: { name: "preset", positions: node => ({ x: place(node).x, y: place(node).y }), padding: 14 },
    style: [
      { selector: "node", style: {
        label: "data(name)", shape: "data(shape)", width: "data(size)", height: "data(size)", "background-color": "data(colour)",
        color: "#1d2730", "font-size": 13, "font-family": "Arial, Helvetica, sans-serif", "text-max-width": 170, "text-wrap": "ellipsis",
        "text-halign": node => ["left", "center", "right"][place(node).side + 1], "text-valign": node => place(node).side ? "center" : "bottom",
        "text-margin-x": node => 4 * place(node).side, "text-outline-color": "#fff", "text-outline-width": 2.5,
      } },
      { selector: "edge", style: {
        width: "data(width)", "line-color": "#a3abb2", opacity: 0.6, "curve-style": "unbundled-bezier",
        "control-point-distances": edge => [bend(place(edge.source()), place(edge.target()))],
      } },
      { selector: "edge.lit, edge:selected", style: { "line-color": "#1d2730", opacity: 1, "z-index": 1 } },
    ],
  });
  graph.on("tap", "node[gene >= 0]", ({ target }) => setTimeout(() => nameLink(target.data("gene")).click()));
  graph.on("mouseover", "node, edge", ({ target }) => target.union(target.connectedEdges()).addClass("lit"));
  graph.on("mouseout", () => graph.elements().removeClass("lit"));
  if (network) graph.on("tap mouseover", "edge", ({ target }) => describe(target.data("edge"), network));

  const kinds = Object.keys(nodeLooks).filter(kind => ids.some(id => id >= 0 && kindOf(id) === kind));
  byId("view-title").textContent = drawing.title;
  byId("view-key").replaceChildren(
    ...kinds.map(kind => element("span", {}, element("b", { style: `color: ${nodeLooks[kind].colour}` }, nodeLooks[kind].symbol), " " + kind)),
    edges.length >= drawing.all ? "" : `Only ${grouped(edges.length)} of ${count(drawing.all, "line")} are drawn.`);
  byId("view-detail").textContent = (drawing.hint ?? `Point at an edge to see its numbers${edges.some(edge => edge.shared) ? " and miRNAs" : ""}. `) + "Click a gene to look it up, or drag it.";
}

byId("view-save").onclick = () => save(graph.png({ output: "blob", bg: "#fff", full: true, scale: 4 }), "network.png");
addEventListener("resize", () => graph?.resize().fit(14));

// The graph around a synset. The address holds which synsets are open, so it can be shared.
import { address, ask, element, pageAddress, reporting, said } from "./common.js";

const [form, status, panel, kinds, container] = ["explore", "status", "panel", "kinds", "graph"].map((id) =>
  document.getElementById(id),
);
const here = new URLSearchParams(location.search);
const state = {
  open: [form.dataset.start, ...here.getAll("open").slice(0, 30)],
  chosen: form.dataset.start,
  target: here.get("target"),
  hidden: new Set(here.has("hide") ? here.get("hide").split(",") : ["link", "^link"]),
};
form.elements.via.value = here.get("via") ?? "relations";
const SHOWN_OF_A_KIND = 8;
const DOWNWARD = /^\^|hyponym|^mero|^has_|^is_ex/;
const fetched = new Map();
let path = [];
let latest = 0;

function colour(name) {
  const probe = panel.appendChild(element("span"));
  probe.style.color = `var(--${name})`;
  const found = getComputedStyle(probe).color;
  probe.remove();
  return found;
}

const graph = cytoscape({
  container,
  minZoom: 0.2,
  maxZoom: 1.4,
  style: [
    {
      selector: "node",
      style: {
        label: "data(text)", color: colour("ink"), "font-size": 14, "font-family": "system-ui, sans-serif",
        "text-valign": "bottom", "text-margin-y": 4, "text-wrap": "wrap", "text-max-width": 120, "text-events": "yes",
        "text-outline-color": colour("raised"), "text-outline-width": 2, width: 18, height: 18,
        "background-color": colour("concept"), "border-color": colour("concept-line"), "border-width": 2,
      },
    },
    { selector: "node[kind = 'entity']", style: { shape: "round-diamond", width: 22, height: 22, "background-color": colour("entity"), "border-color": colour("entity-line") } },
    { selector: "node.open", style: { width: 30, height: 30, "font-weight": 700 } },
    { selector: "node.chosen", style: { "border-color": colour("accent"), "border-width": 4 } },
    {
      selector: "edge",
      style: {
        width: 1.2, "line-color": colour("edge"), "target-arrow-color": colour("edge"), "target-arrow-shape": "triangle",
        "curve-style": "bezier", "arrow-scale": 0.8, color: colour("quiet"), "font-size": 10, "text-rotation": "autorotate",
        "text-outline-color": colour("raised"), "text-outline-width": 3, label: "data(name)",
      },
    },
    { selector: "edge[?inferred]", style: { "line-style": "dashed" } },
    { selector: "edge.path", style: { width: 3, "line-color": colour("accent"), "target-arrow-color": colour("accent") } },
  ],
});

function around(id) {
  const url = address("explore/neighbours", { id, lang: form.elements.lang.value }).href;
  if (!fetched.has(url)) fetched.set(url, ask(url).catch((error) => (fetched.delete(url), Promise.reject(error))));
  return fetched.get(url);
}

function remember() {
  const { lang, via } = form.elements;
  const url = pageAddress("explore", { id: state.open[0], lang: lang.value, target: state.target, via: state.target && via.value });
  url.searchParams.set("hide", [...state.hidden].join(","));
  for (const id of state.open.slice(1)) url.searchParams.append("open", id);
  history.replaceState(null, "", url);
}

// The synsets of the path, each with the relation that leads to it.
async function findPath() {
  if (!state.target) return [];
  const asked = { source: state.open[0], target: state.target, via: form.elements.via.value };
  const { steps } = await ask(address("api/shortest-path", asked));
  if (!steps) return [];
  const stops = [{ target: { id: state.open[0] } }, ...steps];
  return Promise.all(stops.map(async ({ relation, target }) => ({ ...(await around(target.id)), relation })));
}

async function draw() {
  const turn = ++latest;
  const [opened, chosen, found] = await Promise.all([Promise.all(state.open.map(around)), around(state.chosen), findPath()]);
  if (turn !== latest) return;
  path = found;
  const [nodes, edges, names] = [new Map(), new Map(), new Map()];
  const link = (source, target, group, inferred, classes) => {
    const id = [source, target].sort().join(" ");
    // A fan of twenty labels that all say the same would only hide the names.
    const name = classes || !DOWNWARD.test(group.relation) || group.members[0].id === target ? group.name : "";
    if (classes || !edges.has(id)) edges.set(id, { data: { id, source, target, name, inferred }, classes });
  };
  for (const synset of path.length ? opened.slice(1) : opened) {
    nodes.set(synset.id, synset);
    for (const group of synset.groups) {
      names.set(group.relation, group.name);
      for (const member of state.hidden.has(group.relation) ? [] : group.members.slice(0, SHOWN_OF_A_KIND)) {
        if (!nodes.has(member.id)) nodes.set(member.id, member);
        link(synset.id, member.id, group, member.inferred);
      }
    }
  }
  path.forEach((stop, place) => {
    nodes.set(stop.id, stop);
    if (!place) return;
    const group = path[place - 1].groups.find((each) => each.relation === stop.relation);
    stop.by = group.name;
    link(path[place - 1].id, stop.id, group, false, "path");
  });
  place(nodes, edges);
  showKinds(names);
  showPanel(chosen);
  status.textContent = !state.target
    ? `${nodes.size} synsets. Choose one to open it.`
    : path.length ? `The shortest path has ${path.length - 1} step${path.length === 2 ? "" : "s"}.` : "No such path joins the two.";
  remember();
}

function place(nodes, edges) {
  const before = new Map(graph.nodes().map((node) => [node.id(), { ...node.position() }]));
  const same = before.size === nodes.size && [...nodes.keys()].every((id) => before.has(id));
  graph.elements().remove();
  graph.add([...nodes.values()].map(({ id, text, kind }) => ({
    data: { id, text, kind },
    position: before.get(id),
    classes: [state.open.includes(id) && "open", id === state.chosen && "chosen"].filter(Boolean),
  })));
  graph.add([...edges.values()]);
  if (same) return;
  const common = { animate: false, padding: 30, nodeDimensionsIncludeLabels: true };
  if (state.open.length > 1) {
    graph.layout({ ...common, name: "cose", randomize: true, idealEdgeLength: () => 45, nodeRepulsion: () => 9000 }).run();
    // Its long side goes along the frame's, which keeps the names large.
    const box = graph.elements().boundingBox();
    if (box.w > box.h !== container.clientWidth > container.clientHeight) graph.nodes().positions((node) => ({ x: node.position("y"), y: node.position("x") }));
    graph.fit(20);
  } else if (path.length) {
    const columns = container.clientWidth > 600 ? 4 : 2;
    const position = (node) => {
      const at = path.findIndex((stop) => stop.id === node.id());
      const row = Math.floor(at / columns);
      return { x: 220 * (row % 2 ? columns - 1 - (at % columns) : at % columns), y: 150 * row };
    };
    graph.layout({ ...common, name: "preset", positions: position }).run();
  } else {
    // An ellipse as wide as the frame, on which every other synset stands further out.
    const stretch = Math.max(0.7, container.clientWidth / container.clientHeight) ** 0.8;
    const ring = [...nodes.keys()].filter((id) => id !== state.open[0]);
    const position = (node) => {
      const at = ring.indexOf(node.id());
      const [angle, radius] = [2 * Math.PI * (at / ring.length - 0.25), Math.max(150, 6.5 * ring.length) * (at % 2 && ring.length > 14 ? 1.35 : 1)];
      return at < 0 ? { x: 0, y: 0 } : { x: stretch * radius * Math.cos(angle), y: radius * Math.sin(angle) };
    };
    graph.layout({ ...common, name: "preset", positions: position }).run();
  }
}

function showKinds(names) {
  const focused = kinds.querySelector(":focus")?.value;
  const boxes = [...names].map(([relation, name]) => {
    const change = () => (state.hidden.delete(relation) || state.hidden.add(relation), redraw());
    return element("label", {}, element("input", { type: "checkbox", value: relation, checked: !state.hidden.has(relation) && "", change }), ` ${name}`);
  });
  kinds.replaceChildren(kinds.firstElementChild, ...boxes);
  [...kinds.elements].find((box) => box.value === focused)?.focus();
}

function showPanel(synset) {
  const hadFocus = panel.contains(document.activeElement);
  const lang = form.elements.lang.value;
  const button = (each) => element("button", { type: "button", class: each.inferred ? "link inferred" : "link", click: () => open(each.id) }, said(each.text, each.lang));
  const action = (text, click) => [element("button", { type: "button", class: "plain", click }, text), " "];
  panel.replaceChildren(...element("div", {},
    element("h2", {}, said(synset.text, synset.lang)),
    element("p", {}, said(synset.gloss.text, synset.gloss.lang), " ", element("a", { href: pageAddress(`synset/${synset.id}`, { lang }) }, "Its page")),
    (state.open.length > 1 || state.target) && action("Start from here", () => start(synset.id)),
    state.open.indexOf(synset.id) > 0 && action("Close", () => close(synset.id)),
    path.length > 1 && [element("h3", {}, "The path"), element("ol", {}, path.map((stop) => element("li", {}, element("span", { class: "quiet" }, stop.by), " ", button(stop))))],
    synset.groups.map((group) => [
      element("h3", {}, group.name),
      element("div", { class: "list" }, group.members.map((each) => [element("span", {}, button(each)), " "]),
        group.total > group.members.length &&
          element("a", { href: pageAddress("related", { id: synset.id, relation: group.relation, lang }) }, `all ${group.total.toLocaleString("en")}`)),
    ]),
  ).childNodes);
  if (hadFocus) panel.focus();
}

const redraw = () => reporting(status, draw);

function open(id) {
  if (!state.open.includes(id)) state.open.push(id);
  state.chosen = id;
  redraw();
}

function close(id) {
  state.open = state.open.filter((each) => each !== id);
  state.chosen = state.open.at(-1);
  redraw();
}

function start(id) {
  Object.assign(state, { open: [id], chosen: id, target: null });
  form.elements.target.value = "";
  redraw();
}

const unknown = (input) => (status.textContent = `No synset is called “${input.value}” in this language.`);
graph.on("tap", "node", (event) => open(event.target.id()));
form.addEventListener("submit", (event) => event.preventDefault());
form.elements.from.addEventListener("picked", ({ detail, target }) => (detail ? start(detail) : unknown(target)));
form.elements.target.addEventListener("picked", ({ detail, target }) => {
  if (!detail && target.value) return unknown(target);
  Object.assign(state, { open: [state.open[0]], chosen: state.open[0], target: detail });
  redraw();
});
for (const name of ["lang", "via"]) form.elements[name].addEventListener("change", redraw);
for (const button of document.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => {
    const middle = { x: graph.width() / 2, y: graph.height() / 2 };
    if (button.dataset.zoom === "fit") graph.fit(30);
    else graph.zoom({ level: graph.zoom() * button.dataset.zoom, renderedPosition: middle });
  });
}
redraw();

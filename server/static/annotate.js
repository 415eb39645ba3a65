// Marks a text's words with their meanings, and lets the reader correct them.
import { address, ask, element, pageAddress, reporting, said } from "./common.js";

const [form, status, section, view, card, slider, download] = ["annotate", "status", "result", "annotated", "card", "threshold", "download"].map(
  (id) => document.getElementById(id),
);
const fields = form.elements;
// Long texts are laid out a block at a time, as each comes into view.
const BLOCK_CHARACTERS = 1500;
const percent = (score) => `${Math.round(100 * score)}%`;
// The reader's choices, by where they start, each with all the meanings that it was chosen from.
let fixed = new Map();
let request = null;
let marks = [];
let chosen = null;
let latest = 0;

async function annotate(text) {
  if (text.length > form.dataset.longest) {
    throw new Error(`This page takes ${Number(form.dataset.longest).toLocaleString("en")} characters. The API takes more.`);
  }
  // A choice lasts while the text up to its word's end does.
  const upTo = (whole, end) => Array.from(whole).slice(0, end).join("");
  if (text !== request?.text) fixed = new Map([...fixed].filter(([, { end }]) => upTo(text, end) === upTo(request.text, end)));
  const turn = ++latest;
  const asked = {
    text, lang: fields.lang.value, mode: fields.mode.value, gloss_lang: fields.gloss_lang.value, partial: fields.partial.checked,
    fixed: [...fixed.values()].map(({ start, end, id }) => ({ start, end, id })),
  };
  status.textContent = "Working…";
  const body = JSON.stringify({ ...asked, alternatives: 7, explain: true });
  const result = await ask(address("api/disambiguate"), { method: "POST", body });
  if (turn !== latest) return;
  const reopened = text === request?.text && chosen?.annotation.start;
  request = asked;
  render(text, result);
  const language = [...fields.lang.options].find((option) => option.value === result.lang).text;
  status.textContent = `${language}, in mode ${result.mode}: ${marks.length ? marks.length.toLocaleString("en") : "no"} word${marks.length === 1 ? "" : "s"} linked.`;
  choose(marks.find((mark) => mark.annotation.start === reopened), reopened !== false && card.contains(document.activeElement));
}

function render(text, result) {
  // The server counts code points, and JavaScript does not.
  const characters = Array.from(text);
  const blocks = [element("div")];
  let done = 0;
  let blockStart = 0;
  const plain = (end) => {
    const between = characters.slice(done, end).join("");
    const cut = end - blockStart > BLOCK_CHARACTERS ? between.indexOf("\n") + 1 : 0;
    if (cut) blocks.at(-1).append(between.slice(0, cut)), blocks.push(element("div")), (blockStart = end);
    blocks.at(-1).append(between.slice(cut));
  };
  marks = [];
  for (const annotation of result.annotations.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (annotation.start < done) continue;
    plain(annotation.start);
    const classes = `mention ${annotation.kind}${fixed.has(annotation.start) ? " fixed" : ""}`;
    const glossed = request.gloss_lang && request.gloss_lang !== result.lang;
    const words = glossed ? element("ruby", {}, annotation.text, element("rt", { lang: request.gloss_lang }, annotation.label)) : annotation.text;
    const mark = element("span", { class: classes, role: "button", tabindex: marks.length ? -1 : 0, "aria-expanded": "false" }, words);
    marks.push(Object.assign(mark, { annotation }));
    blocks.at(-1).append(mark);
    done = annotation.end;
  }
  plain(characters.length);
  view.lang = result.lang === "agnostic" ? "mul" : result.lang;
  view.replaceChildren(...blocks);
  section.hidden = false;
  chosen = null;
  filter();
}

function filter() {
  for (const mark of marks) mark.classList.toggle("doubtful", mark.annotation.score < slider.value / 100);
  download.querySelector("output").value = `${slider.value}%`;
  download.elements.request.value = JSON.stringify({ ...request, threshold: slider.value / 100 });
}

function choose(mark, focus) {
  chosen?.setAttribute("aria-expanded", false);
  for (const each of view.querySelectorAll(".because")) each.classList.remove("because");
  chosen = mark;
  card.classList.toggle("open", Boolean(mark));
  if (!mark) return card.replaceChildren(element("p", { class: "quiet" }, "Choose a marked word to see its meaning. The arrow keys go from word to word."));
  const { annotation } = mark;
  const reasons = new Set(annotation.because.map((each) => each.start));
  for (const each of marks) {
    each.tabIndex = each === mark ? 0 : -1;
    if (reasons.has(each.annotation.start)) each.classList.add("because");
  }
  mark.setAttribute("aria-expanded", true);
  card.replaceChildren(...element("div", {}, cardOf(annotation)).childNodes);
  if (Number(form.dataset.pictures) && annotation.wikipedia) addPicture(mark);
  mark.scrollIntoView({ block: "nearest" });
  if (focus) card.focus();
}

function cardOf(annotation) {
  const own = fixed.get(annotation.start);
  const meanings = annotation.meanings ?? own?.meanings ?? [annotation, ...annotation.alternatives];
  const others = meanings.filter((each) => each.id !== annotation.id);
  const lang = request.gloss_lang || (view.lang === "mul" ? "" : view.lang);
  const fix = (meaning) => () => {
    if (meaning) fixed.set(annotation.start, { start: annotation.start, end: annotation.end, id: meaning.id, meanings });
    else fixed.delete(annotation.start);
    reporting(status, () => annotate(request.text));
  };
  return [
    element("button", { type: "button", class: "plain close", "aria-label": "Close", click: leave }, "×"),
    element("h2", {}, element("a", { href: pageAddress(`synset/${annotation.id}`, { lang }) }, said(annotation.label, lang))),
    element("p", { class: "quiet" },
      element("span", { class: `tag ${annotation.kind}` }, annotation.kind === "entity" ? "name" : "concept"), " ",
      own ? "your choice" : [element("meter", { value: annotation.score, "aria-label": "Confidence" }), ` ${percent(annotation.score)} sure`]),
    element("p", { class: "gloss" }, said(annotation.gloss || annotation.wikipedia)),
    own ? element("button", { type: "button", class: "plain", click: fix() }, "Undo my choice") : [element("h3", {}, "Why this one"), element("p", {}, why(annotation))],
    others.length > 0 && [
      element("h3", {}, "Or choose another meaning"),
      element("ul", { class: "bare" }, others.map((each) => element("li", {},
        element("button", { type: "button", class: "plain", click: fix(each) },
          element("b", {}, said(each.label, lang)), element("span", { class: "quiet" }, each.score === undefined ? " " : ` ${percent(each.score)} `), said(each.gloss || each.wikipedia))))),
    ],
    !annotation.meanings && element("button", { type: "button", class: "link", click: () => reporting(status, () => listAll(meanings)) }, "List all the word's meanings"),
  ];
}

async function listAll(listed) {
  const mark = chosen;
  const { synsets } = await ask(address("api/search", { q: mark.annotation.text, lang: view.lang === "mul" ? "" : view.lang }));
  mark.annotation.meanings = [...listed, ...synsets.filter((synset) => !listed.some((each) => each.id === synset.id))];
  if (mark === chosen) choose(mark, true);
}

function why({ because, alternatives }) {
  if (!alternatives.length) return "It is the only meaning known that fits here.";
  if (!because.length) return "No other word speaks for it. It won by how common it is, and by the wording around it.";
  return ["It goes best with ", because.map((each, place) => [place ? ", " : "", element("b", {}, said(each.text, view.lang))]), "."];
}

async function addPicture(mark) {
  const { pictures } = await ask(address("api/synset", { id: mark.annotation.id })).catch(() => ({ pictures: [] }));
  if (mark !== chosen || !pictures.length || card.querySelector(".picture")) return;
  const [commons, name] = ["https://commons.wikimedia.org/wiki/", pictures[0].url.split("/Special:FilePath/")[1]];
  card.querySelector(".gloss").after(element("figure", { class: "picture" },
    element("img", { src: `${commons}Special:FilePath/${name}?width=330`, alt: "", referrerpolicy: "no-referrer" }),
    element("figcaption", {}, element("a", { href: `${commons}File:${name}`, rel: "noreferrer" }, "Wikimedia Commons"))));
}

function leave() {
  const mark = chosen;
  choose(null);
  mark?.focus();
}

async function read(file) {
  const bytes = await file.arrayBuffer();
  const mark = new Uint8Array(bytes.slice(0, 2)).join();
  let text;
  try {
    text = new TextDecoder({ "255,254": "utf-16le", "254,255": "utf-16be" }[mark] ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as a text or HTML file in UTF-8.`);
  }
  if (/\.x?html?$/i.test(file.name)) ({ text } = await ask(address("annotate/text"), { method: "POST", body: text }));
  fields.text.value = text.trim().replace(/\s*\n\s*\n\s*/g, "\n\n");
  await annotate(fields.text.value);
}

const run = () => reporting(status, () => annotate(fields.text.value));
form.addEventListener("submit", (event) => (event.preventDefault(), run()));
form.addEventListener("change", ({ target }) => {
  if (target.files?.length) reporting(status, () => read(target.files[0]));
  else if (request && target !== fields.text) run();
});
fields.text.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run());
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    fields.text.classList.toggle("dropping", name === "dragover");
    if (name === "drop") reporting(status, () => read(event.dataTransfer.files[0]));
  });
}
slider.addEventListener("input", filter);
view.addEventListener("click", ({ target }) => choose(target.closest(".mention")));
section.addEventListener("keydown", (event) => {
  const place = marks.indexOf(event.target);
  const forward = view.matches(":dir(rtl)") ? -1 : 1;
  const next = { ArrowRight: place + forward, ArrowLeft: place - forward, Home: 0, End: marks.length - 1 }[event.key];
  if (event.key === "Escape") return leave();
  if (place < 0 || (next === undefined && ![" ", "Enter"].includes(event.key))) return;
  event.preventDefault();
  if (next === undefined) choose(event.target, true);
  else if (marks[next]) choose(marks[next]), marks[next].focus();
});
if (new URLSearchParams(location.search).get("text")) run();

// Completion in every word box, and no gap where a picture fails to load.
import { address, ask, element, said } from "./common.js";

const hidePicture = (image) => image.closest?.(".picture")?.remove();
document.addEventListener("error", (event) => hidePicture(event.target), true);
for (const image of document.querySelectorAll(".picture img")) {
  if (image.complete && image.currentSrc && !image.naturalWidth) hidePicture(image);
}

for (const input of document.querySelectorAll("[data-complete]")) {
  const list = element("ul", { id: `${input.id}-options`, role: "listbox", "aria-label": "Suggestions", hidden: "" });
  // The explorer needs one meaning, and the search only a word.
  const wantsMeaning = !input.form.matches(".search");
  let options = [];
  let active = -1;
  let latest = 0;
  input.after(list);
  const roles = { role: "combobox", "aria-autocomplete": "list", "aria-expanded": false, "aria-controls": list.id };
  for (const [name, value] of Object.entries(roles)) input.setAttribute(name, value);

  function show(found) {
    options = found;
    list.replaceChildren(
      ...found.map((option, place) =>
        element(
          "li",
          { id: `${list.id}-${place}`, role: "option", mousedown: (event) => (event.preventDefault(), pick(option)) },
          said(option.word, option.lang),
          element("span", { class: "quiet" }, said(option.synset.gloss)),
        ),
      ),
    );
    list.hidden = !found.length;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  function activate(place) {
    active = place;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === place));
    if (place < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[place].id);
  }

  function close() {
    latest++;
    show([]);
  }

  function pick(option) {
    input.value = option.word;
    close();
    if (wantsMeaning) return input.dispatchEvent(new CustomEvent("picked", { detail: option.synset.id }));
    input.form.elements.lang.value = option.lang;
    input.form.requestSubmit();
  }

  async function suggestions() {
    const asked = { q: input.value, lang: input.form.elements.lang.value };
    if (!asked.q.trim()) return [];
    const [{ completions }, { synsets }] = await Promise.all([
      ask(address("api/complete", { ...asked, limit: 8, anywhere: true })),
      wantsMeaning ? ask(address("api/search", asked)) : { synsets: [] },
    ]);
    const meanings = synsets.slice(0, 8).map((synset) => ({ word: synset.label, lang: asked.lang, synset }));
    const listed = new Set(synsets.map((synset) => synset.id));
    return [...meanings, ...completions.filter((each) => !listed.has(each.synset.id))].slice(0, 10);
  }

  input.addEventListener("input", async () => {
    const turn = ++latest;
    const found = await suggestions().catch(() => []);
    if (turn === latest) show(found);
  });
  input.addEventListener("blur", close);
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: options.length }[event.key];
    if (event.isComposing) return;
    if (step && options.length) {
      event.preventDefault();
      activate(((active + 1 + step) % (options.length + 1)) - 1);
    } else if (event.key === "Escape" && options.length) {
      event.preventDefault();
      close();
    } else if (event.key === "Enter" && (active >= 0 || wantsMeaning)) {
      event.preventDefault();
      const option = options[active] ?? (await suggestions().catch(() => []))[0];
      if (option) pick(option);
      else input.dispatchEvent(new CustomEvent("picked"));
    }
  });
}

// One `to` with commas makes an address that a person can read.
document.querySelector("form.search")?.addEventListener("formdata", ({ formData }) => {
  formData.set("to", formData.getAll("to").filter(Boolean).join(","));
});

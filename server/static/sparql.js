// YASGUI on our endpoint. Its completions and its table are ours: its own call other hosts, and link any IRI.
import { address, element, root, said } from "./common.js";

const editor = document.getElementById("editor");
const { prefixes, terms, examples, base } = JSON.parse(editor.dataset.setup);
const { Yasqe, Yasr } = Yasgui;
const MOST_ROWS = 1000;

function shortened(iri) {
  const [name, space] = Object.entries(prefixes).find(([, each]) => iri.startsWith(each)) ?? [];
  return name ? `${name}:${iri.slice(space.length)}` : iri.replace(base, "");
}

function cell(term) {
  if (!term) return "";
  const { type, value, "xml:lang": lang } = term;
  if (type !== "uri") return [said(typeof value === "string" ? value : JSON.stringify(value), lang), lang && element("span", { class: "quiet" }, ` ${lang}`)];
  // Ours resolve on this server, whatever base they were minted under.
  const href = value.startsWith(base) ? root.href + value.slice(base.length) : /^https?:\/\//.test(value) && value;
  return href ? element("a", { href, target: "_blank", rel: "noreferrer", title: value }, shortened(value)) : value;
}

class Rows {
  priority = 20;
  label = "Table";
  constructor(yasr) {
    this.yasr = yasr;
  }
  getIcon() {
    return element("span");
  }
  canHandleResults() {
    return Boolean(this.yasr.results?.getVariables()?.length);
  }
  draw() {
    const [names, rows] = [this.yasr.results.getVariables(), this.yasr.results.getBindings() ?? []];
    const table = element("table", {},
      element("thead", {}, element("tr", {}, names.map((name) => element("th", {}, name)))),
      element("tbody", {}, rows.slice(0, MOST_ROWS).map((row) => element("tr", {}, names.map((name) => element("td", {}, cell(row[name])))))));
    const more = rows.length > MOST_ROWS && element("p", {}, `These are the first ${MOST_ROWS} rows. The download has them all.`);
    this.yasr.resultsEl.append(element("div", { class: "rows", tabindex: 0 }, more, table));
  }
  download() {
    return { getData: () => this.yasr.results.getOriginalResponseAsString(), contentType: this.yasr.results.getContentType(), title: "Download the result", filename: "result" };
  }
}
Yasr.registerPlugin("table", Rows);

Yasqe.forkAutocompleter("prefixes", {
  name: "our-prefixes",
  persistenceId: null,
  get: () => Object.entries(prefixes).map(([name, iri]) => `${name}: <${iri}>`),
});
Yasqe.registerAutocompleter({
  name: "our-terms",
  autoShow: true,
  isValidCompletionPosition: (yasqe) => /^[a-z]+:/.test(yasqe.getCompleteToken().string) && !/^\s*prefix/i.test(yasqe.getDoc().getLine(yasqe.getDoc().getCursor().line)),
  get: (yasqe, token) => terms.filter((term) => term.startsWith(token.string) && term !== token.string),
});
Object.assign(Yasqe.defaults, {
  autocompleters: ["variables", "our-prefixes", "our-terms"],
  value: document.getElementById("query").value,
  // It would mark every prefix that the server knows as undeclared.
  syntaxErrorCheck: false,
  screenReaderLabel: "The query",
  createShareableLink: undefined,
  // Tab must lead out of the editor.
  extraKeys: { ...Yasqe.defaults.extraKeys, Tab: false, "Shift-Tab": false },
});

editor.hidden = false;
document.getElementById("plain").hidden = true;
const yasgui = new Yasgui(document.getElementById("yasgui"), {
  requestConfig: { endpoint: address(document.getElementById("plain").action).href },
  copyEndpointOnNewTab: true,
  populateFromUrl: false,
  autofocus: false,
  // A query in the address comes before the tabs that the browser has kept.
  ...((new URLSearchParams(location.search).has("query") || location.pathname.includes("/babelnet/")) && { persistenceId: null }),
});
// A list of tabs may hold nothing else.
for (const [name, value] of [["role", "tab"], ["aria-selected", false]]) document.querySelector("#yasgui .addTab").setAttribute(name, value);
yasgui.on("query", () => document.getElementById("answer").replaceChildren());
document.getElementById("examples").addEventListener("change", ({ target }) => {
  if (!target.value) return;
  yasgui.getTab().setQuery(examples[target.value]);
  yasgui.getTab().query().catch(() => {});
});

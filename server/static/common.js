// What the pages' scripts share. Text only ever enters a page as a text node.

export const root = new URL(document.body.dataset.root, location.href);

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== undefined && value !== false) made.setAttribute(name, value);
  }
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}

export const said = (text, lang) => element("bdi", { lang: lang || undefined, dir: "auto" }, text);

export function address(path, parameters = {}) {
  const url = new URL(path, root);
  const automatic = new URLSearchParams(location.search).get("automatic");
  url.search = new URLSearchParams(Object.entries({ automatic, ...parameters }).filter(([, value]) => value));
  return url;
}

// A page of ours, with the reader's choices.
export function pageAddress(path, parameters) {
  const here = new URLSearchParams(location.search);
  return address(path, { to: here.get("to"), pictures: here.get("pictures"), ...parameters });
}

export async function ask(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Check your connection, and try again.");
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type")?.includes("json");
  throw new Error(isJson ? (await response.json()).error : (await response.text()).slice(0, 300));
}

// Runs a step of a page, and says in its status line what went wrong.
export async function reporting(status, step) {
  status.className = "quiet";
  try {
    await step();
  } catch (error) {
    status.className = "error";
    status.textContent = error.message;
  }
}

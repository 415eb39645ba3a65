// Sends a call from its form, and shows the answer under it.

for (const form of document.querySelectorAll(".call form")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [url, fields, output] = [new URL(form.action), new FormData(form), form.querySelector("pre")];
    // A field named "method" hides form.method.
    const method = form.getAttribute("method");
    const body = fields.get("body");
    if (body === null) url.search = new URLSearchParams([...fields].filter(([, value]) => value));
    output.hidden = false;
    try {
      const response = await fetch(url, { method, body });
      const answer = JSON.stringify(await response.json(), null, 2);
      output.textContent = `${method.toUpperCase()} ${url}\n${response.status}\n\n${answer}`;
    } catch {
      output.textContent = "The server does not answer.";
    }
  });
}

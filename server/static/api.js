// Sends a call from its form, and shows the answer under it.

for (const form of document.querySelectorAll(".call form")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [url, fields, output] = [new URL(form.action), new FormData(form), form.querySelector("pre")];
    const body = fields.get("body");
    if (body === null) url.search = new URLSearchParams([...fields].filter(([, value]) => value));
    output.hidden = false;
    try {
      const response = await fetch(url, { method: form.method, body });
      const answer = JSON.stringify(await response.json(), null, 2);
      output.textContent = `${form.method.toUpperCase()} ${url}\n${response.status}\n\n${answer}`;
    } catch {
      output.textContent = "The server does not answer.";
    }
  });
}

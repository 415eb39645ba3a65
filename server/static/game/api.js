// The vote platform, as docs/game.md describes it. The game has no other way to the server.

const base = document.body.dataset.api;
const PICTURE_MILLISECONDS = 4000;

// A browser may forbid storage. The player is then a new one at each visit.
export const saved = (() => {
  try { return localStorage; } catch { return {}; }
})();

class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function call(path, body) {
  const sent = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(base + path, { ...sent, signal: AbortSignal.timeout(20000) }).catch(() => {
    throw new Refusal(0, "The server cannot be reached.");
  });
  const content = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Refusal(response.status, content.error);
  return content;
}

export const about = () => call("");

export async function startRun(nickname) {
  const start = () => call("/runs", { player: saved.shinarPlayer, nickname });
  try {
    if (saved.shinarPlayer) return await start();
  } catch (error) {
    if (error.status !== 403) throw error;
  }
  saved.shinarPlayer = (await call("/players", { nickname })).player;
  return start();
}

// Null if the ticket is spent: an earlier try got through, or the game was paused for an hour.
export function answer(item, given) {
  return call("/answers", { player: saved.shinarPlayer, ticket: item.ticket, answer: given }).catch((error) => {
    if (error.status === 404 || error.status === 409) return null;
    throw error;
  });
}

let kinds = [];

// Null if there is nothing left. A picture that does not load is never judged, and no more are asked for.
export async function round(lang, kind) {
  for (;;) {
    const dealt = await call("/rounds", { player: saved.shinarPlayer, lang, round: kind, kinds }).catch((error) => {
      if (error.status === 404) return null;
      throw error;
    });
    if (!dealt) return null;
    const pictures = dealt.items.filter((item) => item.image);
    await Promise.all(pictures.map(loadPicture));
    if (pictures.length && !pictures.some((item) => item.picture)) kinds = ["word", "hypernym", "merge"];
    dealt.items = dealt.items.filter((item) => !item.image || item.picture);
    if (dealt.items.length) return dealt;
  }
}

async function loadPicture(item) {
  const picture = Object.assign(new Image(), { referrerPolicy: "no-referrer", alt: "A picture", src: item.image });
  const late = new Promise((resolve) => setTimeout(resolve, PICTURE_MILLISECONDS));
  item.picture = await Promise.race([picture.decode().then(() => picture, () => null), late]);
}

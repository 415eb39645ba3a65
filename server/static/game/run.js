// One run, from three lives to none. The server keeps the score; the flood is the game's own.

import * as api from "./api.js";
import { GOLD, SPRAY, burst, popup, pulse, shake, sound } from "./effects.js";
import { $, element, view } from "./view.js";
import { world } from "./world.js";

const REMARKS = { right: "Right!", recorded: "Vote cast", decided: "You settled it!" };

export class Run {
  level = 1;
  drowned = 0;
  votes = 0;
  settled = 0;
  slips = [];
  pictures = [];
  ended = false;
  // Answers go one at a time, so that scores come back in order.
  sent = Promise.resolve();

  // `retrying` repeats a request until it gets through.
  constructor({ lives, best }, pace, retrying) {
    Object.assign(this, { best, pace, retrying, standing: { lives, score: 0, streak: 0, multiplier: 1 } });
    Object.assign(world, { flood: 0.25, storeys: [[]], hour: 0 });
    this.show();
  }

  get lives() {
    return Math.max(0, this.standing.lives - this.drowned);
  }

  get over() {
    return this.ended || !this.lives;
  }

  swell(by) {
    world.flood = Math.max(0, world.flood + by);
    if (world.flood < 1) return;
    world.flood = 0.3;
    this.drowned += 1;
    burst(view.width / 2, view.deck, SPRAY, 80, 14);
    this.hurt(view.width / 2, view.deck - 120, "Flooded!", "Judge faster to hold it back");
  }

  hurt(x, y, text, remark) {
    popup(x, y, text, remark, "bad");
    sound("wrong");
    shake(14);
    this.show();
    pulse($("lives"));
  }

  // `explain` is given the right answer after a wrong one. Resolves to the verdict.
  answer(item, given, place, explain) {
    this.sent = this.sent.then(async () => {
      const result = await this.retrying(() => api.answer(item, given));
      if (!result || given === "pass") return result?.verdict;
      const before = this.standing;
      this.standing = result;
      this.votes += 1;
      this.settled += result.verdict === "decided";
      if (result.verdict === "wrong") {
        const { remark, lesson } = explain(result.expected);
        this.slips.push(lesson);
        this.hurt(place.x, place.y, "Wrong!", remark);
      } else this.reward(result, before, place, item);
      return result.verdict;
    });
    return this.sent;
  }

  reward(result, before, { x, y }, item) {
    this.swell(item.senses ? -0.15 : -0.075);
    popup(x, y, `+${result.points}`, REMARKS[result.verdict]);
    sound("point", result.streak % 5);
    if (result.verdict === "decided") burst(x, y, GOLD, 40, 9);
    const prize = result.lives > before.lives ? "Extra life!" : result.multiplier > before.multiplier && `Combo ×${result.multiplier}`;
    if (prize) {
      popup(view.width / 2, view.deck - 130, prize, `${result.streak} in a row`);
      sound("fanfare");
    }
    this.show();
    pulse($("score").parentNode);
  }

  show() {
    const { score, multiplier } = this.standing;
    $("lives").replaceChildren("♥".repeat(this.lives), element("i", {}, "♥".repeat(Math.max(0, 3 - this.lives))));
    $("lives").ariaLabel = `${this.lives} lives`;
    $("level").textContent = `Level ${this.level}`;
    $("score").textContent = score.toLocaleString("en");
    $("multiplier").textContent = multiplier > 1 ? `×${multiplier}` : "";
  }
}

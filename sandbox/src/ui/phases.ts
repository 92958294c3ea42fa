import type { World } from "wits";
import { count, el, fill, say, swatch } from "./dom";
import { colorAt } from "./palette";

const WINDOW = 60; // steps. A browser's clock is coarse, so only a mean of many says much.

/** The time that each phase of the step takes. */
export class Phases {
  #total = el("span");
  #bar = el("div.stack");
  #list = el("div.legend");
  readonly element = el(
    "section.phases",
    { ariaLabel: "Time per phase" },
    el("h2", {}, "Time per step", this.#total),
    this.#bar,
    this.#list,
  );
  #steps: Record<string, number>[] = [];

  record(world: World): void {
    if (this.#steps.push(world.stats().phases) > WINDOW) this.#steps.shift();
  }

  show(world: World): void {
    const { phases, memory, actors } = world.stats();
    const means = Object.keys(phases).map((name) => ({
      name,
      ms:
        (1000 * this.#steps.reduce((sum, step) => sum + (step[name] ?? 0), 0)) /
        Math.max(this.#steps.length, 1),
    }));
    const total = means.reduce((sum, { ms }) => sum + ms, 0);
    say(
      this.#total,
      `${total.toFixed(2)} ms · ${count(actors)} actors · ${(Number(memory) / 2 ** 20).toFixed(1)} MB`,
    );
    fill(
      this.#bar,
      means.map(({ ms }, i) => {
        const part = swatch(colorAt(i));
        part.style.flexGrow = String(ms / (total || 1));
        return part;
      }),
    );
    fill(
      this.#list,
      means.map(({ name, ms }, i) => el("span", {}, swatch(colorAt(i)), `${name} ${ms.toFixed(2)}`)),
    );
  }
}

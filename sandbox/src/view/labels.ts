import type { Vec3 } from "wits";
import { el, fill, meter } from "../ui/dom";
import type { Stage } from "./stage";

export interface Label {
  at: Vec3;
  text: string;
  /** With a colour it is a name plate; without, a small note. */
  color?: string;
  detail?: string;
  mark?: "?" | "!";
  /** A share, shown as a bar. */
  health?: number;
  selected?: boolean;
}

const MOST_LABELS = 60;
const HEIGHT = 22;

/** Text over the 3D view. A plate that would cover an earlier one moves up, and a note is left out. */
export class Labels {
  readonly element = el("div.labels");
  #pool: { element: HTMLElement; content: string }[] = [];

  show(labels: Label[], stage: Stage): void {
    const taken: DOMRect[] = [];
    for (const label of labels) {
      const point = stage.toScreen(label.at);
      if (!point || taken.length === MOST_LABELS) continue;
      const width = 6.6 * (label.text.length + (label.detail?.length ?? 0)) + (label.color ? 26 : 4) + (label.mark ? 20 : 0);
      const box = new DOMRect(point.x - width / 2, point.y - HEIGHT, width, HEIGHT);
      const isFree = () => taken.every((it) => it.left > box.right || it.right < box.left || Math.abs(it.top - box.top) >= HEIGHT);
      for (let tries = label.color ? 6 : 0; tries > 0 && !isFree(); tries--) box.y -= HEIGHT / 2;
      if (!isFree()) continue;
      this.#place(taken.push(box) - 1, label, point.x, box.bottom);
    }
    this.#pool.forEach(({ element }, i) => (element.hidden = i >= taken.length));
  }

  #place(index: number, { text, color, detail, mark, health, selected }: Label, x: number, y: number): void {
    const slot = (this.#pool[index] ??= { element: this.element.appendChild(el("div")), content: "" });
    const { element } = slot, content = JSON.stringify([text, color, detail, mark, health, selected]);
    element.style.translate = `calc(${x.toFixed(1)}px - 50%) calc(${y.toFixed(1)}px - 100%)`;
    if (content === slot.content) return;
    slot.content = content;
    element.className = color ? `plate${selected ? " selected" : ""}` : "note";
    element.style.borderLeftColor = color ?? "";
    fill(element, [
      mark && el(mark === "!" ? "b.mark.alarmed" : "b.mark", {}, mark), el("b", {}, text), detail && el("span", {}, detail),
      health !== undefined && meter(health),
    ]);
  }
}

import type { Vector2 } from "three";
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

const MOST_LABELS = 60,
  MOST_TRIED = 500;
const NARROW = 600; // pixels. In a narrower view, only the selected actor's plate has its detail.
const HEIGHT = 23;

const overlap = (a: DOMRect, b: DOMRect) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Text over the 3D view. A plate that would cover another, or its owner, moves up on a stalk; a note is left out. */
export class Labels {
  readonly element = el("div.labels");
  #pool: { element: HTMLElement; content: string }[] = [];

  show(labels: Label[], stage: Stage): void {
    const right = this.element.clientWidth;
    const placed = labels.slice(0, MOST_TRIED).flatMap((whole) => {
      const label = right < NARROW && whole.selected === false ? { ...whole, detail: undefined } : whole;
      const point = stage.toScreen(label.at);
      if (point && label.color && stage.view === "Top") point.y -= 10; // from above, a head is on its body
      return point ? { label, point } : [];
    });
    // From the bottom up, so that a stalk passes behind the plates that are lower.
    const plates = placed.filter(({ label }) => label.color).sort((a, b) => b.point.y - a.point.y);
    const taken = plates.map(({ point }) => new DOMRect(point.x - 8, point.y + 1, 16, 20));
    let shown = 0;
    for (const { label, point } of [...plates, ...placed.filter(({ label }) => !label.color)]) {
      const width =
        6.6 * (label.text.length + (label.detail?.length ?? 0)) +
        (label.color ? 26 : 4) +
        (label.mark ? 20 : 0);
      const box = new DOMRect(
        Math.max(0, Math.min(point.x - width / 2, right - width)),
        point.y - HEIGHT,
        width,
        HEIGHT,
      );
      const findBlocker = () => taken.find((other) => overlap(other, box));
      for (let blocker; label.color && (blocker = findBlocker()); ) box.y = Math.floor(blocker.top) - HEIGHT;
      if (findBlocker() || shown === MOST_LABELS) continue;
      taken.push(box);
      this.#place(shown++, label, box, point);
    }
    this.#pool.forEach(({ element }, i) => (element.hidden = i >= shown));
  }

  #place(
    index: number,
    { text, color, detail, mark, health, selected }: Label,
    box: DOMRect,
    point: Vector2,
  ): void {
    const slot = (this.#pool[index] ??= { element: this.element.appendChild(el("div")), content: "" });
    const { element } = slot,
      content = JSON.stringify([text, color, detail, mark, health, selected]);
    element.style.translate = `calc(${(box.x + box.width / 2).toFixed(1)}px - 50%) calc(${box.bottom.toFixed(1)}px - 100%)`;
    element.style.setProperty("--stalk", `${Math.round(point.y - box.bottom + 3)}px`);
    element.style.zIndex = String(MOST_LABELS - index);
    if (content === slot.content) return;
    slot.content = content;
    element.className = color ? `plate${selected ? " selected" : ""}` : "note";
    element.style.borderLeftColor = color ?? "";
    fill(element, [
      mark && el(mark === "!" ? "b.mark.alarmed" : "b.mark", {}, mark),
      el("b", {}, text),
      detail && el("span", {}, detail),
      health !== undefined && meter(health),
    ]);
  }
}

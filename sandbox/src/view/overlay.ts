import type { Drawing, Wits } from "wits";
import { DrawingView } from "wits/three";

/** A debug view, with the drawing that it shows. */
export class Overlay extends DrawingView {
  readonly drawing: Drawing;

  /** `lift` keeps it off the ground, and `order` says which of several is drawn over which. */
  constructor(wits: Wits, lift: number, order = 1) {
    super();
    this.drawing = wits.createDrawing();
    this.position.y = lift;
    this.renderOrder = order;
  }

  redraw(layers: Iterable<string>, draw: (drawing: Drawing) => void): void {
    draw(this.drawing.clear(layers));
    this.show(this.drawing);
  }
}

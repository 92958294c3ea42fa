import { Color } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Drawing, Wits } from "wits";
import { DrawingView } from "wits/three";

const MOST_BOLD_LINES = 4000;
const BOLD_FROM_ALPHA = 200;

/** A debug view, with the drawing that it shows. WebGL's lines are one pixel wide, so solid ones are drawn again, bolder. */
export class Overlay extends DrawingView {
  readonly drawing: Drawing;
  #ends = new Float32Array(6 * MOST_BOLD_LINES);
  #colors = new Float32Array(6 * MOST_BOLD_LINES);
  #bold = new LineSegments2(
    new LineSegmentsGeometry().setPositions(this.#ends).setColors(this.#colors),
    new LineMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );

  /** `lift` keeps it off the ground, and `order` says which of several is drawn over which. */
  constructor(wits: Wits, { lift = 0.05, order = 1, boldPixels = 2.2 } = {}) {
    super();
    this.drawing = wits.createDrawing();
    this.position.y = lift;
    this.renderOrder = order;
    this.#bold.material.linewidth = boldPixels;
    this.add(Object.assign(this.#bold, { frustumCulled: false, renderOrder: 2, visible: boldPixels > 1 }));
  }

  redraw(layers: Iterable<string>, draw: (drawing: Drawing) => void): void {
    draw(this.drawing.clear(layers));
    this.show(this.drawing);
    if (this.#bold.visible) this.#embolden();
  }

  #embolden(): void {
    const { positions, colors } = this.drawing.lines(),
      { geometry } = this.#bold,
      color = new Color();
    const lines = positions.length / 6 > MOST_BOLD_LINES ? 0 : positions.length / 6;
    geometry.instanceCount = 0;
    for (let i = 0; i < lines; i++) {
      const [red = 0, green = 0, blue = 0, alpha = 0] = colors.subarray(8 * i, 8 * i + 4);
      if (alpha < BOLD_FROM_ALPHA) continue;
      const at = 6 * geometry.instanceCount++;
      this.#ends.set(positions.subarray(6 * i, 6 * i + 6), at);
      color.setHex((red << 16) | (green << 8) | blue).toArray(this.#colors, at);
      color.toArray(this.#colors, at + 3);
    }
    geometry.getAttribute("instanceStart").needsUpdate = geometry.getAttribute(
      "instanceColorStart",
    ).needsUpdate = true;
  }
}

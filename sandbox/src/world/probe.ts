import { CylinderGeometry, Group, SphereGeometry, Vector3 } from "three";
import type { Navmesh, Vec3, World } from "wits";
import { el, say, words } from "../ui/dom";
import { BLUE, INK, VERMILION } from "../ui/palette";
import type { Label } from "../view/labels";
import { empty, solid } from "../view/shapes";
import { vector } from "../view/stage";

const MOST_PIECES = 400;

// Between its corners a path is straight from above, and follows the ground.
function drape(navmesh: Navmesh, from: Vec3, to: Vec3, spacing: number): Vector3[] {
  const pieces = Math.ceil(vector(from).distanceTo(to) / spacing),
    points = [vector(from)];
  for (let i = 1, last: Vec3 = from; i < pieces; i++) {
    last = navmesh.slide(last, vector(from).lerp(to, i / pieces)).at;
    points.push(vector(last));
  }
  return points;
}

/** Two clicked points, and the path between them or the reason that there is none. */
export class Probe extends Group {
  readonly element = el("p.answer", { role: "status", hidden: true });
  labels: Label[] = [];
  #ends: Vector3[] = [];
  #version: bigint | undefined;

  /** The first click is the start, the second the goal, and the third starts again. */
  click(point: Vector3): void {
    this.setEnds(this.#ends.length === 1 ? [...this.#ends, point] : [point]);
  }

  setEnds(ends: Vector3[]): void {
    this.#ends = ends;
    this.forget();
  }

  forget(): void {
    this.#version = -1n;
  }

  refresh(world: World): void {
    const navmesh = world.navmesh(),
      [from, to] = this.#ends;
    if (navmesh?.version === this.#version) return;
    this.#version = navmesh?.version;
    empty(this);
    const { min, max } = world.level.info().bounds,
      width = vector(min).distanceTo(max) / 450;
    this.labels = this.#ends.map((at, i) => this.#pin(at, i ? "goal" : "start", INK, width));
    this.element.hidden = !from;
    if (!navmesh) say(this.element, "There is no navmesh to find a path on.");
    else
      say(this.element, from && to ? this.#answer(world, navmesh, from, to, width) : "Now click the goal.");
  }

  #answer(world: World, navmesh: Navmesh, from: Vector3, to: Vector3, width: number): string {
    const { status, corners, length, cost } = navmesh.path(from, to);
    const points = corners.flatMap(({ at, startsLink }, i) => {
      const next = corners[i + 1];
      return next && !startsLink
        ? drape(navmesh, at, next.at, Math.max(length / MOST_PIECES, 0.5))
        : vector(at);
    });
    points.forEach((point, i) => this.#join(points[i - 1] ?? point, point, width));
    const barrier = status === "complete" ? undefined : navmesh.explain(from, to, world.level);
    if (!barrier)
      return `A path of ${length.toFixed(1)} m, with ${corners.length} corners, at a cost of ${cost.toFixed(1)}.`;
    this.labels.unshift(this.#pin(vector(barrier.at), words(barrier.cause), VERMILION, width));
    return `No path: ${barrier.text}`;
  }

  #pin(at: Vector3, text: string, color: string, width: number): Label {
    this.add(solid(new SphereGeometry(2.5 * width), color, at.x, at.y + width, at.z));
    return { at: at.clone().setY(at.y + 5 * width), text, color };
  }

  #join(from: Vector3, to: Vector3, width: number): void {
    const way = to.clone().sub(from),
      middle = from.clone().lerp(to, 0.5);
    if (way.lengthSq() === 0) return;
    const piece = solid(
      new CylinderGeometry(width, width, way.length() + width / 2, 6),
      BLUE,
      middle.x,
      middle.y + width,
      middle.z,
    );
    piece.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), way.normalize());
    this.add(piece);
  }
}

// A race track and its cars, in 3D.
import {
  BoxGeometry,
  BufferGeometry,
  Color,
  ConeGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Vector3,
} from "three";
import type { Race } from "wits";
import { INK, VERMILION } from "../ui/palette";
import { solid } from "./shapes";
import { vector } from "./stage";

const SLICE = 2.5; // metres

/** The point `beyond` metres outside an edge. `side` is 1 for the left and -1 for the right. */
function beside(race: Race, distance: number, side: number, beyond: number): Vector3 {
  const { middle, direction, left, right } = race.road(distance);
  return vector(middle).addScaledVector(
    new Vector3(-direction.z, 0, direction.x),
    side * ((side > 0 ? left : right) + beyond),
  );
}

export function roadOf(race: Race): Mesh {
  const slices = Math.round(race.trackLength / SLICE / 2) * 2,
    positions: number[] = [],
    colors: number[] = [];
  const { runoff } = race.rules;
  for (let i = 0; i < slices; i++) {
    const ends = [i, i + 1].map((k) => (k * race.trackLength) / slices) as [number, number];
    const quad = (
      color: string,
      inner: (distance: number) => Vector3,
      outer: (distance: number) => Vector3,
    ) => {
      for (const corner of [
        inner(ends[0]),
        outer(ends[0]),
        outer(ends[1]),
        inner(ends[0]),
        outer(ends[1]),
        inner(ends[1]),
      ]) {
        positions.push(...corner);
        colors.push(...new Color(color));
      }
    };
    const edge =
      (side: number, beyond: number, rise = 0) =>
      (distance: number) =>
        beside(race, distance, side, beyond).add(new Vector3(0, rise, 0));
    quad(i === 0 ? "#ffffff" : i % 8 < 4 ? "#c3c7cd" : "#bfc3ca", edge(1, 0), edge(-1, 0));
    for (const side of [1, -1]) {
      quad(i % 2 ? "#ffffff" : VERMILION, edge(side, 0), edge(side, 0.7));
      quad("#e4d9bc", edge(side, 0.7), edge(side, runoff));
      quad(i % 4 < 2 ? "#76808f" : "#8791a0", edge(side, runoff), edge(side, runoff, 0.7));
    }
  }
  const geometry = new BufferGeometry().setAttribute("position", new Float32BufferAttribute(positions, 3));
  geometry.setAttribute("color", new Float32BufferAttribute(colors, 3));
  return new Mesh(geometry, new MeshBasicMaterial({ vertexColors: true, side: DoubleSide }));
}

/** They give the eye something to judge speed by. */
export function treesOf(race: Race): Mesh {
  const centre = Array.from({ length: race.trackLength / 5 }, (_, i) => vector(race.road(5 * i).middle));
  const spots = centre
    .map((_, i) => beside(race, 5 * i, i % 2 ? 1 : -1, 9 + ((i * 37) % 23)))
    .filter((spot, i) => i % 5 < 3 && centre.every((point) => point.distanceTo(spot) > 15));
  const trees = new InstancedMesh(
    new ConeGeometry(2, 6, 6).translate(0, 3, 0),
    new MeshLambertMaterial({ color: "#8fae8b", flatShading: true }),
    spots.length,
  );
  spots.forEach((spot, i) =>
    trees.setMatrixAt(i, new Matrix4().makeScale(1, 0.7 + (i % 4) * 0.2, 1).setPosition(spot)),
  );
  return trees;
}

/** Its nose is towards +z. */
export function carOf({ length, width }: { length: number; width: number }, color: string): Group {
  const axle = (z: number) => solid(new BoxGeometry(width + 0.1, 0.62, 0.75), INK, 0, 0.31, z * length);
  return new Group().add(
    solid(new BoxGeometry(width - 0.15, 0.5, length), color, 0, 0.5, 0),
    solid(new BoxGeometry(width * 0.7, 0.4, length * 0.38), "#2d3846", 0, 0.92, -0.05 * length),
    solid(new BoxGeometry(width, 0.08, 0.5), color, 0, 1.1, -0.45 * length),
    axle(0.3),
    axle(-0.3),
  );
}

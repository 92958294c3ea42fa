// An air-hockey table and its pieces, in 3D.
import {
  BoxGeometry,
  CylinderGeometry,
  ExtrudeGeometry,
  Group,
  RingGeometry,
  Shape,
  SphereGeometry,
} from "three";
import type { RinkDef } from "wits/low";
import { BLUE, VERMILION } from "../ui/palette";
import { solid } from "./shapes";

const RIM = 0.55,
  MARKING = "#b9c6d6";

function rounded(length: number, width: number, radius: number): Shape {
  const shape = new Shape();
  (
    [
      [1, 1],
      [-1, 1],
      [-1, -1],
      [1, -1],
    ] as const
  ).forEach(([x, y], i) =>
    shape.absarc(
      x * (length / 2 - radius),
      y * (width / 2 - radius),
      radius,
      (i * Math.PI) / 2,
      ((i + 1) * Math.PI) / 2,
    ),
  );
  return shape;
}

const slab = (shape: Shape, depth: number) =>
  new ExtrudeGeometry(shape, { depth, bevelEnabled: false }).rotateX(-Math.PI / 2);

export function tableOf({ length, width, cornerRadius, goalWidth }: RinkDef): Group {
  const inside = rounded(length, width, cornerRadius),
    frame = rounded(length + 2 * RIM, width + 2 * RIM, cornerRadius + RIM);
  frame.holes.push(inside);
  const arc = (radius: number, from: number, angle: number, x: number) =>
    solid(
      new RingGeometry(radius - 0.04, radius + 0.04, 48, 1, from, angle).rotateX(-Math.PI / 2),
      MARKING,
      x,
      0.005,
    );
  const goal = (side: number, color: string) =>
    solid(new BoxGeometry(RIM + 0.04, 0.42, goalWidth), color, (side * (length + RIM)) / 2, 0.16);
  return new Group().add(
    solid(slab(inside, 0.5), "#fbfcfe", 0, -0.5),
    solid(slab(frame, 1.15), "#3c4858", 0, -0.8),
    solid(new BoxGeometry(0.08, 0.01, width), MARKING),
    arc(1.3, 0, 2 * Math.PI, 0),
    arc(goalWidth / 2, -Math.PI / 2, Math.PI, -length / 2),
    arc(goalWidth / 2, Math.PI / 2, Math.PI, length / 2),
    goal(-1, BLUE),
    goal(1, VERMILION),
  );
}

export function malletOf(radius: number, color: string): Group {
  return new Group().add(
    solid(new CylinderGeometry(radius * 0.92, radius, 0.3, 32), color, 0, 0.15),
    solid(new CylinderGeometry(radius * 0.36, radius * 0.45, 0.4, 20), color, 0, 0.5),
    solid(new SphereGeometry(radius * 0.42, 20, 12), color, 0, 0.75),
  );
}

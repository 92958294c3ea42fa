// "wits/three": a three.js scene as a level, and a drawing as a three.js object.
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Group,
  InstancedMesh,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Vector3,
  type Material,
  type Object3D,
} from "three";
import type { Drawing, Vertices } from "./drawing.js";
import type { Level } from "./level.js";

/** A name cut to the 63 bytes that wits takes. */
function shorten(name: string): string {
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(63)).read).replaceAll("\0", "");
}

function placedPositions(geometry: BufferGeometry, matrix: Matrix4): Float32Array {
  const source = geometry.getAttribute("position"),
    positions = new Float32Array(source.count * 3);
  const point = new Vector3();
  for (let i = 0; i < source.count; i++)
    point
      .fromBufferAttribute(source, i)
      .applyMatrix4(matrix)
      .toArray(positions, i * 3);
  return positions;
}

// A mirroring transform turns triangles over, and floors must still face up.
function placedIndices(geometry: BufferGeometry, matrix: Matrix4): Uint32Array {
  const { index } = geometry,
    corners = index?.count ?? geometry.getAttribute("position").count;
  const order = matrix.determinant() < 0 ? [0, 1, -1] : [0, 0, 0];
  return Uint32Array.from({ length: corners - (corners % 3) }, (_, i) => {
    const corner = i + (order[i % 3] ?? 0);
    return index ? index.getX(corner) : corner;
  });
}

function materialsOfTriangles(
  level: Level,
  geometry: BufferGeometry,
  materials: Material[],
  count: number,
): Uint16Array {
  const numbers = new Uint16Array(count);
  for (const { start, count: corners, materialIndex = 0 } of geometry.groups)
    numbers.fill(
      level.material(shorten(materials[materialIndex]?.name ?? "")),
      start / 3,
      (start + corners) / 3,
    );
  return numbers;
}

function placements(mesh: Mesh): Matrix4[] {
  const instanced = mesh as InstancedMesh;
  if (!instanced.isInstancedMesh) return [mesh.matrixWorld];
  return Array.from({ length: instanced.count }, (_, i) =>
    new Matrix4().fromArray(instanced.instanceMatrix.array, i * 16).premultiply(mesh.matrixWorld),
  );
}

/**
 * Adds every visible mesh under `root` to a level, where it stands in the world, with its own name and those of
 * its materials. An instanced mesh gives an object for each instance. Returns the objects of each mesh.
 */
export function addScene(
  level: Level,
  root: Object3D,
  wanted: (mesh: Mesh) => boolean = () => true,
): Map<Mesh, bigint[]> {
  const added = new Map<Mesh, bigint[]>();
  root.updateWorldMatrix(true, true);
  root.traverseVisible((object) => {
    const mesh = object as Mesh;
    if (!mesh.isMesh || !mesh.geometry.hasAttribute("position") || !wanted(mesh)) return;
    const { geometry, material } = mesh,
      several = Array.isArray(material);
    added.set(
      mesh,
      placements(mesh).flatMap((matrix) => {
        const indices = placedIndices(geometry, matrix);
        if (indices.length === 0) return [];
        const materials = several
          ? materialsOfTriangles(level, geometry, material, indices.length / 3)
          : undefined;
        return level.addMesh(
          { positions: placedPositions(geometry, matrix), indices, materials },
          { name: shorten(mesh.name), material: several ? "" : shorten(material.name) },
        );
      }),
    );
  });
  return added;
}

// A drawing's colours are sRGB, and three.js takes a vertex's colour as linear.
const linear = Float32Array.from({ length: 256 }, (_, byte) =>
  byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
);

// Buffers only grow, so that a view that is updated every frame allocates nothing on the GPU.
function refill(object: Mesh | LineSegments, { positions, colors }: Vertices): void {
  const count = positions.length / 3;
  if (!object.geometry.hasAttribute("position") || object.geometry.getAttribute("position").count < count) {
    const room = Math.ceil(count * 1.5) + 6;
    object.geometry.dispose();
    object.geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(new Float32Array(room * 3), 3))
      .setAttribute("color", new BufferAttribute(new Float32Array(room * 4), 4));
  }
  const position = object.geometry.getAttribute("position"),
    color = object.geometry.getAttribute("color");
  position.array.set(positions);
  colors.forEach((byte, i) => (color.array[i] = i % 4 === 3 ? byte / 255 : (linear[byte] ?? 0)));
  position.needsUpdate = color.needsUpdate = true;
  object.geometry.setDrawRange(0, count);
}

/** Shows a drawing's lines and triangles. Add it to a scene, and raise it a little to keep it off the floor. */
export class DrawingView extends Group {
  readonly lines = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );
  readonly triangles = new Mesh(
    new BufferGeometry(),
    new MeshBasicMaterial({
      vertexColors: true,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
      polygonOffset: true,
      polygonOffsetFactor: -1,
    }),
  );

  constructor() {
    super();
    this.lines.frustumCulled = this.triangles.frustumCulled = false;
    this.lines.renderOrder = 1;
    this.add(this.triangles, this.lines);
  }

  show(drawing: Drawing): void {
    refill(this.lines, drawing.lines());
    refill(this.triangles, drawing.triangles());
  }

  dispose(): void {
    for (const { geometry, material } of [this.lines, this.triangles]) {
      geometry.dispose();
      material.dispose();
    }
  }
}

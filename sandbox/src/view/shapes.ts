import {
  LineSegments,
  Mesh,
  MeshLambertMaterial,
  type BufferGeometry,
  type Material,
  type Object3D,
} from "three";

export function solid(
  geometry: BufferGeometry,
  color: string,
  x = 0,
  y = 0,
  z = 0,
): Mesh<BufferGeometry, MeshLambertMaterial> {
  const mesh = new Mesh(geometry, new MeshLambertMaterial({ color }));
  mesh.position.set(x, y, z);
  return mesh;
}

/** Removes an object's children, and frees what they hold on the GPU. */
export function empty(parent: Object3D): void {
  parent.traverse((object) => {
    if (!(object instanceof Mesh || object instanceof LineSegments)) return;
    (object.geometry as BufferGeometry).dispose();
    (object.material as Material).dispose();
  });
  parent.clear();
}

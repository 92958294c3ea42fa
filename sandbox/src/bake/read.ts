// A dropped file as a three.js scene. Only its triangles and names matter, and nothing that it refers to is fetched.
import { Group, MeshBasicMaterial, type Object3D } from "three";
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import type { LevelFile } from "./job";

interface Gltf {
  buffers?: { uri?: string }[];
  materials?: { name?: unknown }[];
  accessors?: { count: number }[];
}

const MOST_ELEMENTS = 30_000_000;

function geometryOnly(parser: GLTFParser): GLTFLoaderPlugin {
  const { buffers = [], materials = [], accessors = [] } = parser.json as Gltf;
  if (buffers.some(({ uri }) => uri !== undefined))
    throw new Error("its geometry is in another file. Export it as one .glb");
  if (accessors.some(({ count }) => count > MOST_ELEMENTS))
    throw new Error("it has more vertices than this page opens");
  return {
    name: "geometry_only",
    loadMaterial: (index) =>
      Promise.resolve(new MeshBasicMaterial({ name: String(materials[index]?.name ?? "") })),
  };
}

async function readGlb(bytes: ArrayBuffer): Promise<Object3D> {
  if (new TextDecoder().decode(bytes.slice(0, 4)) !== "glTF") throw new Error("it is not a GLB file");
  if (bytes.byteLength < 20 || new DataView(bytes).getUint32(8, true) > bytes.byteLength)
    throw new Error("it is cut short");
  try {
    const { scene } = await new GLTFLoader().register(geometryOnly).parseAsync(bytes, "");
    return (scene as Object3D | undefined) ?? new Group();
  } catch (error) {
    if (/draco|meshopt/i.test(String(error)))
      throw new Error("its geometry is compressed. Export it without", { cause: error });
    throw error instanceof Error && error.name === "Error"
      ? error
      : new Error(`it is damaged (${String(error)})`, { cause: error });
  }
}

// OBJLoader reads a word as NaN and a bad index as undefined, which would give an error with no line.
function vetObj(lines: string[]): void {
  let vertices = 0;
  lines.forEach((line, i) => {
    const [kind, ...parts] = line.split(/\s+/);
    const refuse = (cause: string) => new Error(`line ${i + 1}: ${cause}`);
    if (kind === "v" && ++vertices && ![0, 1, 2].every((k) => Number.isFinite(Number(parts[k]))))
      throw refuse("a vertex needs three numbers");
    const isVertex = (part: string) => Math.abs(parseInt(part)) >= 1 && Math.abs(parseInt(part)) <= vertices;
    if (kind === "f" && !parts.every(isVertex))
      throw refuse(`a face names a vertex that is not among the ${vertices} before it`);
  });
}

function readObj(bytes: ArrayBuffer): Object3D {
  const mark = new Uint8Array(bytes.slice(0, 2)).join();
  const text = new TextDecoder(
    mark === "255,254" ? "utf-16le" : mark === "254,255" ? "utf-16be" : "utf-8",
  ).decode(bytes);
  if (text.includes("\0")) throw new Error("it is not text, as an OBJ file is");
  const lines = text
    .replace(/\\\r?\n/g, " ")
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/#.*/, "").trim());
  vetObj(lines);
  // One loose edge would turn its whole object into lines.
  return new OBJLoader().parse(
    lines
      .filter((line) => /^(v|f|o|g|usemtl)\s/.test(line))
      .join("\n")
      .replace(/(?<=\d)\/\S*/g, ""),
  );
}

export async function readLevel({ file, scale, zIsUp }: LevelFile): Promise<Object3D> {
  const bytes = await file.arrayBuffer();
  const root = new Group().add(/\.obj$/i.test(file.name) ? readObj(bytes) : await readGlb(bytes));
  root.scale.setScalar(scale);
  root.rotation.x = zIsUp ? -Math.PI / 2 : 0;
  return root;
}

import { Wits, type World } from "wits";
import { addScene } from "wits/three";
import type { LevelFile, Reply, Request } from "./job";
import { readLevel } from "./read";

const MOST_TRIANGLES = 5_000_000;

const reply = (message: Reply) => postMessage(message);

async function worldOf(wits: Wits, source: LevelFile): Promise<World> {
  const world = wits.createWorld();
  let triangles = 0;
  addScene(world.level, await readLevel(source), (mesh) => {
    triangles += (mesh.count * (mesh.geometry.index ?? mesh.geometry.getAttribute("position")).count) / 3;
    if (triangles > MOST_TRIANGLES)
      throw new Error("it has over 5 million triangles, which is more than this page opens");
    return true;
  });
  if (world.level.info().triangles === 0n) throw new Error("it has no triangles");
  reply({ type: "read", save: world.save() });
  return world;
}

async function bake({ wasm, source, def }: Request): Promise<void> {
  const wits = await Wits.instantiate(wasm);
  const world = source instanceof Uint8Array ? wits.loadWorld(source) : await worldOf(wits, source);
  const start = performance.now();
  let told = -1;
  world.bake(def, (done) => {
    if (done - told >= 0.01) reply({ type: "progress", done: (told = done) });
  });
  reply({ type: "baked", seconds: (performance.now() - start) / 1000, save: world.save() });
}

onmessage = ({ data }: MessageEvent<Request>) =>
  bake(data).catch((error: unknown) =>
    reply({ type: "failed", cause: error instanceof Error ? error.message : String(error) }),
  );

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { near, root, temp, visit, wits } from "./browser.mjs";

const square = (side, x = 0) => [
  [x, 0, 0],
  [x, 0, side],
  [x + side, 0, side],
  [x, 0, 0],
  [x + side, 0, side],
  [x + side, 0, 0],
];
const obj = (corners) =>
  corners.map((corner, i) => `v ${corner.join(" ")}\n${i % 3 === 2 ? "f -3 -2 -1\n" : ""}`).join("");

function glb(corners, changes = {}) {
  const data = Buffer.from(Float32Array.from(corners.flat()).buffer);
  const json = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, scale: [2, 1, 1] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: "absent.png" }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: corners.length,
        type: "VEC3",
        min: [0, 0, 0],
        max: [1, 0, 1],
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length }],
    ...changes,
  });
  const text = Buffer.from(json.padEnd(Math.ceil(json.length / 4) * 4)),
    words = (...all) => Buffer.from(Uint32Array.from(all).buffer);
  return Buffer.concat([
    words(0x46546c67, 2, 28 + text.length + data.length, text.length, 0x4e4f534a),
    text,
    words(data.length, 0x4e4942),
    data,
  ]);
}

const islands = temp("islands.obj", obj([...square(12), ...square(12, 14)]));

async function baked(user, title) {
  await user.sees(".banner h2", title);
  await user.page.locator(".busy").waitFor({ state: "hidden" });
  await user.settle();
  return user.read(() => globalThis.sandbox.tab.world.navmesh().info().area);
}

test("a level bakes by its sliders, answers for paths, and takes agents and obstacles", () =>
  visit(islands, async (user) => {
    near(await baked(user, "islands.obj"), 2 * 11 * 11, 8);
    await user.clickAt([2, 0, 6]);
    await user.clickAt([10, 0, 6]);
    assert.match(await user.text(".answer"), /A path of (7\.9|8\.[01]) m/);
    await user.press("Obstacle");
    await user.clickAt([6, 0, 6]);
    await user.wait(0.1);
    assert.match(await user.text(".answer"), /A path of (8\.[5-9]|9\.\d) m/);

    await user.press("Path");
    await user.clickAt([2, 0, 2]);
    await user.clickAt([22, 0, 2]);
    assert.match(await user.text(".answer"), /^No path: .{20}/);
    await user.press("Agent");
    await user.clickAt([3, 0, 10]);
    await user.enter("jump distance", 4);
    await user.sees(".answer", /A path of 2[01]/);
    await user.press("Move");
    await user.clickAt([22, 0, 8]);
    await user.wait(10);
    near((await user.actor("agent 1")).x, 22, 0.8);

    await user.enter("radius", 20);
    await user.sees(".notice", "islands.obj");
    await user.enter("radius", 2);
    near(await baked(user, "islands.obj"), 2 * 8 * 8, 20);
  }));

test("dropped levels and saves open, and a long bake shows progress and can be cancelled", () =>
  visit(islands, async (user) => {
    await user.drop("keep.obj", readFileSync(`${root}scenes/keep.obj`));
    const native = wits("bake", "scenes/keep.obj", "-o", temp("keep.nav")).area;
    near(await baked(user, "keep.obj"), native, native / 200);
    await user.page.locator("[type=file]").setInputFiles(temp("floor.glb", glb(square(10))));
    near(await baked(user, "floor.glb"), 19 * 9, 5);

    await user.drop("plain.obj", obj(square(5000)));
    await user.page.waitForFunction(() => document.querySelector("progress").value > 0);
    await user.press("Top");
    assert.ok(
      await user.read(
        () => globalThis.sandbox.tab.stage.view === "Top" && document.querySelector("progress").value < 1,
      ),
    );
    await user.press("Cancel");
    assert.equal(await user.read(() => globalThis.sandbox.tab.world.navmesh()), undefined);

    wits("run", "scenes/heist.yaml", "--seconds", "18", "--save", temp("game.wits"));
    await user.drop("game.wits", readFileSync(temp("game.wits")));
    await user.sees("output", "18.00 s");
    await user.wait(6);
    assert.equal(await user.hash(), wits("run", "scenes/heist.yaml", "--seconds", "24").hash);
  }));

test("a bad or huge file gives a message, and leaves the page as it was", () =>
  visit(
    islands,
    async (user) => {
      const area = await baked(user, "islands.obj");
      wits("run", "scenes/doors.yaml", "--seconds", "1", "--save", temp("whole.wits"));
      const save = readFileSync(temp("whole.wits")),
        huge = [{ componentType: 5126, count: 2e9, type: "VEC3" }];
      const files = [
        ["huge.glb", 300 * 2 ** 20, /256 MB/],
        ["scene.yaml", "actors: []", /wits view/],
        ["empty.obj", "", /no triangles/],
        ["word.obj", "v 0 0 0\nv 1 x 0", /line 2/],
        ["index.obj", "v 0 0 0\nf 1 2 3", /line 2/],
        ["binary.obj", save, /not text/],
        ["text.glb", "hello", /not a GLB/],
        ["short.glb", glb(square(9)).subarray(0, 99), /cut short/],
        ["nan.glb", glb(square(NaN)), /./],
        ["count.glb", glb(square(9), { accessors: huge }), /more vertices/],
        ["linked.glb", glb(square(9), { buffers: [{ uri: "absent.bin", byteLength: 72 }] }), /another file/],
        ["ring.glb", glb(square(9), { nodes: [{ mesh: 0, children: [0] }] }), /damaged/],
        ["short.wits", save.subarray(0, 500), /./],
        ["flipped.wits", save.map((byte, i) => byte ^ (i === 900)), /./],
      ];
      for (const [name, content, cause] of files) {
        await user.drop(name, content);
        await user.sees(".notice.failed", name);
        assert.match(await user.text(".notice span"), cause);
      }
      assert.equal(await baked(user, "islands.obj"), area);
      await user.drop("good.obj", `\ufeff${obj(square(8))}l 1 2\n`.replaceAll("\n", "\r\n"));
      near(await baked(user, "good.obj"), 49, 3);
    },
    { viewport: { width: 500, height: 500 } },
  ));

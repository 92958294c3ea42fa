import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { lacks, near, root, temp, visit, wits } from "./browser.mjs";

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

test("a level bakes by its sliders, answers for paths, and takes agents and obstacles", () =>
  visit(islands, async (user) => {
    near(await user.built("islands.obj"), 2 * 11 * 11, 8);
    await user.clickAt([2, 0, 6]);
    await user.clickAt([10, 0, 6]);
    assert.match(await user.text(".answer"), /A path of (7\.9|8\.[01]) m/);
    await user.press("Obstacle");
    await user.clickAt([6, 0, 6]);
    assert.match(await user.text(".answer"), /A path of (8\.[5-9]|9\.\d) m/);

    await user.press("Path");
    await user.clickAt([2, 0, 2]);
    await user.clickAt([22, 0, 2]);
    assert.match(await user.text(".answer"), /^No path: .{20}/);
    await user.press("Agent");
    await user.clickAt([3, 0, 10]);
    await user.enter("jump distance", 4);
    await user.built();
    await user.sees(".answer", /A path of 2[01]/);
    await user.press("Move");
    await user.clickAt([22, 0, 8]);
    await user.wait(10);
    near((await user.actor("agent 1")).x, 22, 0.8);

    await user.enter("radius", 20);
    await user.sees(".notice", "islands.obj");
    await user.built();
    await user.enter("radius", 2);
    near(await user.built("islands.obj"), 2 * 8 * 8 - 6 * 6, 8); // less the crate, grown by the radius
  }));

test("dropped levels and saves open, and a long bake shows progress and can be cancelled", () =>
  visit(islands, async (user) => {
    await user.drop("keep.obj", readFileSync(`${root}scenes/keep.obj`));
    const native = wits("bake", "scenes/keep.obj", "-o", temp("keep.nav")).area;
    near(await user.built("keep.obj"), native, native / 200);
    await user.page.locator("[type=file]").setInputFiles(temp("floor.glb", glb(square(10))));
    near(await user.built("floor.glb"), 19 * 9, 5);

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
    await user.press("Undo");
    near(await user.built("floor.glb"), 19 * 9, 5);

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
      const area = await user.built("islands.obj");
      wits("run", "scenes/doors.yaml", "--seconds", "1", "--save", temp("whole.wits"));
      const save = readFileSync(temp("whole.wits")),
        huge = [{ componentType: 5126, count: 2e9, type: "VEC3" }];
      const files = [
        ["huge.glb", 300 * 2 ** 20, /256 MB/],
        ["scene.yaml", "actors: []", /wits view/],
        ["empty.obj", "", /no triangles/],
        ["level.zip", "PK", /Unpack it/],
        ["level.nav", "WITS", /baked from/],
        ["level.mtl", "newmtl a", /\.obj/],
        ["pointer.glb", "version https://git-lfs.github.com/spec/v1", /git lfs pull/],
        ["shape.glb", glb(square(9), { meshes: [{ primitives: [null] }] }), /damaged: its JSON[^:]*$/],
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
      assert.equal(await user.built("islands.obj"), area);
      await user.drop("good.obj", `\ufeff${obj(square(8))}l 1 2\n`.replaceAll("\n", "\r\n"));
      near(await user.built("good.obj"), 49, 3);
    },
    { viewport: { width: 500, height: 500 } },
  ));

// A U, as one face; a box whose faces lie in two groups; and names that must be cut to fit.
const awkward = `mtllib awkward.mtl
o ${"é".repeat(40)}1
v 0 0 0\nv 0 0 30\nv 10 0 30\nv 10 0 10\nv 20 0 10\nv 20 0 30\nv 30 0 30\nv 30 0 0
usemtl grass
f 1 2 3 4 \\
  5/1 6/1/1 7//1 8 # a comment
o ${"é".repeat(40)}2
v 2.1 0 2\nv 8 0 2\nv 8 0 8\nv 2.1 0 8\nv 2.1 3 2\nv 8 3 2\nv 8 3 8\nv 2.1 3 8
g sides
usemtl stone
f 9 13 14 10\nf 10 14 15 11\nf 11 15 16 12\nf 12 16 13 9
g ends
usemtl wood
f 9 10 11 12\nf 16 15 14 13
`;

/** Drops the files, which are in the tests' folder, and checks the page's world against the command's. */
async function agrees(user, ...names) {
  await user.drop(...names.flatMap((name) => [name, readFileSync(temp(name))]));
  assert.ok((await user.built(names.at(-1))) > 10);
  await user.playsAlike(0.1);
}

test("the page and the command make the same world of a level, at any scale", () =>
  visit(islands, async (user) => {
    temp("awkward.mtl", "newmtl grass");
    temp("awkward.obj", awkward);
    await agrees(user, "awkward.mtl", "awkward.obj");
    await user.press("Bake");
    await user.enter("scale", 0.925);
    assert.match(await user.playsAlike(0.1), /level: {file: awkward.obj, scale: 0.925}/);
    const uri = `data:;base64,${Buffer.from(Float32Array.from(square(9).flat()).buffer).toString("base64")}`;
    temp("inline.glb", glb(square(1), { buffers: [{ uri, byteLength: 72 }] }));
    await agrees(user, "inline.glb");
  }));

test("they agree on what gltfpack writes", { skip: lacks("gltfpack") }, () =>
  visit(islands, async (user) => {
    const pack = (name, ...options) =>
      execFileSync("gltfpack", ["-i", `${root}scenes/keep.obj`, "-o", temp(name), ...options], {
        stdio: "ignore",
      });
    pack("meshopt.glb", "-cc", "-kn", "-km");
    await agrees(user, "meshopt.glb");
    pack("quantized.gltf");
    await agrees(user, "quantized.bin", "quantized.gltf");
  }),
);

test("they agree on what Draco's encoder writes", { skip: lacks("draco_encoder") }, () =>
  visit(islands, async (user) => {
    execFileSync("draco_encoder", ["-i", islands, "-o", temp("mesh.drc")]);
    const bytes = readFileSync(temp("mesh.drc")),
      packing = { bufferView: 0, attributes: { POSITION: 0 } };
    const parts = {
      meshes: [
        {
          primitives: [{ attributes: { POSITION: 0 }, extensions: { KHR_draco_mesh_compression: packing } }],
        },
      ],
      bufferViews: [{ buffer: 0, byteLength: bytes.length }],
      buffers: [{ uri: `data:;base64,${bytes.toString("base64")}`, byteLength: bytes.length }],
    };
    temp("draco.glb", glb(square(1), parts));
    await agrees(user, "draco.glb");
  }),
);

test("a level from wits view has a scale and an up axis, in any format", async () => {
  const wall = square(80).map(([x, , z]) => `vertex ${z} ${x} 0`);
  const facets = [0, 3].map(
    (i) => `facet normal 0 0 1\nouter loop\n${wall.slice(i, i + 3).join("\n")}\nendloop\nendfacet`,
  );
  await visit(temp("z_up.stl", `solid a\n${facets.join("\n")}\nendsolid a\n`), async (user) => {
    await user.sees(".notice", "z_up.stl");
    await user.control("combobox", "up").selectOption("z");
    // The choice brings new controls, and what is typed into the old ones goes with them.
    await user.page.waitForFunction(
      () => document.querySelector("[type=number][aria-label=scale]")?.value === "1",
    );
    await user.enter("scale", 0.125);
    near(await user.built("z_up.stl"), 81, 3);
  });
});

test("a slider that moves during a read loses nothing, and a cancelled bake puts it back", () =>
  visit(islands, async (user) => {
    await user.built("islands.obj");
    const radius = user.control("spinbutton", "radius");
    // In one task, so that no read can end in between.
    await user.read(() => {
      for (const [name, value] of [
        ["scale", 2],
        ["radius", 1],
      ]) {
        const box = document.querySelector(`[type=number][aria-label=${name}]`);
        Object.assign(box, { value }).dispatchEvent(new Event("change"));
      }
    });
    near(await user.built("islands.obj"), 2 * 22 * 22, 20);
    await user.read(() => {
      Object.assign(document.querySelector("[type=number][aria-label=radius]"), { value: 3 }).dispatchEvent(
        new Event("change"),
      );
      document.querySelector(".busy button").click();
    });
    await user.settle();
    assert.equal(await radius.inputValue(), "1");
    const saved = [...readFileSync(await user.download("Save as .nav", "saved.nav"))];
    assert.equal(
      await user.read((bytes) => globalThis.wits.loadNavmesh(Uint8Array.from(bytes)).def.radius, saved),
      1,
    );
  }));

test("a roof is cut away, and with the level hidden a click goes through it", () =>
  visit(
    temp("roofed.obj", obj([...square(20), ...square(20).map(([x, , z]) => [x, 3, z])])),
    async (user) => {
      await user.built("roofed.obj");
      await user.press("Agent");
      await user.clickAt([5, 0, 10]);
      near((await user.actor("agent 1")).y, 0, 0.1);
      await user.press("Layers");
      await user.slide("cut above", 1);
      await user.control("checkbox", "level").click();
      await user.clickAt([12, 0, 8]);
      near((await user.actor("agent 2")).y, 0, 0.1);
    },
  ));

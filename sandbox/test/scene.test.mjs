import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { near, temp, visit, wits } from "./browser.mjs";

const HEIST = "scenes/heist.yaml";
const nativeHash = (seconds, scene = HEIST) => wits("run", scene, "--seconds", String(seconds)).hash;

// The guard looks east, away from the thief. The hut's door is at x = 10.
const yard = temp(
  "yard.yaml",
  `
objects: [{floor: [0, 0, 44, 30]}, {wall: [10, 0, 10, 4]}, {wall: [10, 6.5, 10, 10]}, {wall: [0, 10, 10, 10]}]
obstacles: [{name: door, at: [10, 1, 5.25], size: [0.3, 2, 2.5], carve: true}]
items: [{name: cup, tag: loot, at: [4, 0, 5]}]
actors:
  - {name: guard, profile: guard, team: red, at: [36, 0, 22], facing: [1, 0, 0], hearing: true}
  - {name: dummy, team: red, at: [30, 0, 12]}
  - {name: thief, team: blue, at: [4, 0, 22], player: true}
script: [{time: 3, actor: thief, warp: [1, 0, 29]}]`,
);

test("the heist has the native hash, and its timeline goes back and plays on", () =>
  visit(HEIST, async (user) => {
    assert.equal(await user.text(".banner h2"), "The heist");
    await user.press("Step");
    await user.key("Shift+Period");
    assert.equal(await user.text("output"), "1.03 s");
    await user.wait(46 - 31 / 30);
    assert.equal(await user.hash(), nativeHash(46));
    assert.match(await user.text(".phases"), /sense \d.*decide \d.*move \d/s);

    await user.page.getByLabel("Timeline").fill(String(25 * 30));
    await user.settle();
    assert.equal(await user.hash(), nativeHash(25));
    const row = user.page.locator(".events button:not(.future)", { hasText: "spotted thief" }).first();
    const time = parseFloat(await row.innerText());
    await row.click();
    await user.sees(".plate .mark", "!");
    near(parseFloat(await user.text("output")), time, 0.06);
    await user.wait(30 - (await user.read(() => globalThis.sandbox.tab.time)));
    assert.equal(await user.hash(), nativeHash(30));
  }));

test("it runs without a click, and pauses and changes speed", () =>
  visit(
    yard,
    async (user) => {
      await user.sees("output", /^0\.[2-9]|^[1-9]/);
      // A frame counts for at most 0.2 s, so however slowly they come, only the speed can make one count for more.
      const longestFrame = () =>
        user.read(async () => {
          const times = [];
          while (times.push(globalThis.sandbox.tab.time) < 6) await new Promise(requestAnimationFrame);
          return Math.max(...times.slice(1).map((time, i) => time - times[i]));
        });
      await user.press("0.25×");
      const slow = await longestFrame();
      await user.press("4×");
      assert.ok(slow < 0.07 && (await longestFrame()) > slow);
      await user.key("Space");
      assert.equal(await longestFrame(), 0);
    },
    { query: "" },
  ));

test("the thief walks, sneaks, clicks, opens, takes, throws and shoots", () =>
  visit(yard, async (user) => {
    await user.press("Top");
    await user.hold(["d"], 1);
    let thief = await user.actor("thief");
    near(thief.speed, 8, 0.01);
    near(thief.z, 22, 0.01);
    assert.ok(thief.x > 10);
    await user.hold(["Shift", "w"], 3);
    thief = await user.actor("thief");
    assert.ok(
      thief.speed > 0 && thief.speed < 2 && thief.height < 1.5 && thief.z < 20,
      "the script no longer moves her",
    );

    await user.clickAt([11.5, 0, 5.2]);
    await user.wait(3);
    await user.clickAt([8, 0, 5.2]);
    await user.wait(2);
    assert.ok((await user.actor("thief")).x > 10, "the door is shut");
    await user.key("e");
    await user.clickAt([5, 0, 5]);
    await user.wait(2);
    near((await user.actor("thief")).x, 5, 0.8);
    await user.key("e");
    await user.clickAt([18, 0, 20]);
    await user.wait(5);
    await user.press("Events");
    await user.sees(".events button", "thief collected cup");
    assert.equal((await user.actor("guard")).state, "idle");

    await user.pointAt([35, 0, 26]);
    await user.key("t");
    await user.wait(0.3);
    await user.sees(".events button", "guard heard environment");
    await user.sees(".plate .mark", "?");
    await user.pointAt([30, 1, 12]);
    await user.key("f");
    await user.wait(2);
    await user.sees(".events button", "guard heard gunshot");
    await user.sees(".events button", "dummy was damaged 35 by thief");

    // Going back replays what the user did, and playing on from there forgets what came after.
    const [hash, end] = [await user.hash(), await user.read(() => globalThis.sandbox.tab.session.step)];
    for (const step of [45, end]) await user.page.getByLabel("Timeline").fill(String(step));
    await user.settle();
    assert.equal(await user.hash(), hash);
    await user.page.getByLabel("Timeline").fill("45");
    await user.wait((end - 45) / 30);
    assert.equal((await user.actor("dummy")).health, 100);
  }));

test("the inspector explains an actor, and its settings are live and copy as YAML", () =>
  visit(yard, async (user) => {
    await user.clickAt([4, 1, 22]);
    assert.match(await user.text("h3"), /^thief/);
    await user.clickAt([36, 1, 22]);
    await user.wait(0.5);
    assert.match(await user.text(".page"), /guard.*idle.*Percepts\s+None/is);

    await user.press("Settings");
    await user.enter("fov", 999);
    await user.sees(".notice", /fov/);
    await user.page.getByRole("slider", { name: "fov" }).fill("360");
    await user.enter("range", 50);
    await user.wait(1);
    await user.press("Copy as YAML");
    await user.sees(".notice", "Copied");
    const yaml = await user.read(() => navigator.clipboard.readText());
    const pasted = temp(
      "pasted.yaml",
      `${yaml}objects: [{floor: [0, 0, 44, 30]}]
actors: [{name: g, profile: guard, at: [36, 0, 22], facing: [1, 0, 0]}, {name: t, team: blue, at: [4, 0, 22]}]`,
    );
    wits("run", pasted, "--seconds", "1", "--trace", temp("trace.jsonl"));
    assert.match(readFileSync(temp("trace.jsonl"), "utf8"), /"spotted"/);

    await user.press("Mind");
    assert.match(await user.text("[aria-label=State]"), /chase.*because it saw an enemy.*thief, in sight/s);
    assert.deepEqual(
      (await user.page.locator(".outline .running").allInnerTexts()).map((text) => text.split(" ")[0]),
      ["chase", "follow"],
    );
    assert.match(await user.text("[aria-label=Percepts]"), /thief, spotted\s+sight/);
    assert.match(await user.text("[aria-label=Memories]"), /thief\s+sight/);
  }));

const everything = temp(
  "everything.yaml",
  `
objects: [{floor: [0, 0, 20, 14]}]
links: [{from: [2, 0, 2], to: [6, 0, 2]}]
obstacles: [{at: [16, 1, 3], size: [1, 2, 1], carve: true}]
items: [{tag: health, at: [3, 0, 11]}]
triggers: [{name: mat, at: [16, 1, 11]}]
actors:
  - {name: a, profile: soldier, team: red, at: [8, 0, 7], facing: [1, 0, 0], route: [[8, 0, 7], [3, 0, 7]]}
  - {name: b, team: blue, at: [8.9, 0, 7], goal: [18, 0, 7], immortal: true, footsteps: true}`,
);

test("each layer's switch changes the picture", () =>
  visit(
    everything,
    async (user) => {
      await user.wait(0.5);
      await user.press("Layers");
      const switches = await user.page.locator(".switches label").all();
      assert.equal(switches.length, 16);
      // The canvas can be read only in the frame that drew it.
      const pictureAfter = (label, checked) =>
        label.evaluate(
          (label, checked) =>
            new Promise((done) => {
              if (label.control.checked !== checked) label.click();
              globalThis.sandbox.invalidate();
              requestAnimationFrame(() =>
                done(globalThis.sandbox.canvas.toDataURL() + document.querySelector(".labels").innerText),
              );
            }),
          checked,
        );
      await user.read(() => document.querySelectorAll(".switches :checked").forEach((box) => box.click()));
      const blank = await pictureAfter(switches[0], false);
      for (const label of switches) {
        assert.ok((await pictureAfter(label, true)) !== blank, `${await label.innerText()} shows nothing`);
        await label.evaluate((label) => label.click());
      }
      assert.ok((await pictureAfter(switches[0], false)) === blank);
    },
    { viewport: { width: 780, height: 460 } },
  ));

test("names are text, never markup", () => {
  const name = "</script><img src=x onerror=alert(1)>";
  const scene = temp(
    "names.json",
    JSON.stringify({
      title: `${name}<!--`,
      objects: [{ floor: [0, 0, 20, 20] }],
      behaviors: { b: { machine: { states: { [name]: { do: { wait: 9 } } } } } },
      actors: [{ name, team: name, behavior: "b", player: true, at: [9, 0, 9] }],
    }),
  );
  return visit(scene, async (user) => {
    await user.wait(0.2);
    for (const place of [".banner h2", ".plate", "h3", ".outline", ".primary"])
      assert.ok((await user.text(place)).includes(name), place);
    await user.press("Events");
    assert.ok((await user.text(".events")).includes(name));
    await user.drop(`${name}.wits`, "x");
    await user.sees(".notice", name);
    await user.drop(`${name}.obj`, "x");
    await user.sees(".notice", `${name}.obj`);
    await user.sees(".answer", "A path of");
    assert.equal(await user.page.locator("img").count(), 0);
  });
});

// Thousands of agents, in four streams that cross a square.
import type { Vector2 } from "three";
import { POSE_FLOATS, type Wits, type World } from "wits";
import type { Hint, Host, Tab } from "../tab";
import { Choice, count, el, fill, say, section, table } from "../ui/dom";
import { Phases } from "../ui/phases";
import type { Label } from "../view/labels";
import { Stage } from "../view/stage";
import { WorldView } from "../view/world_view";
import { cameraHints } from "../world/world_tab";

const SIZES = ["1,000", "3,000", "10,000"];
const SPACING = 1.1, RADIUS = 0.3;

// The square grows with the crowd, so that the crush stays about the same.
function sceneFor(agents: number) {
  const side = Math.sqrt(agents / 4) * SPACING, out = 1.1 * side, edge = out + side / 2 + 4;
  const corners = [[1, 1], [1, -1], [-1, 1], [-1, -1]] as const, ways = [[-1, 0], [1, 0], [0, -1], [0, 1]] as const;
  const house = (x: number, z: number, width: number, height: number) =>
    ({ at: [x, height / 2, z], size: [width, height, width], material: "stone", walkable: false });
  const houses = corners.flatMap(([x, z]) => [
    house(x * 0.95 * side, z * 0.95 * side, 0.35 * side, 4), house(x * 1.4 * side, z * 0.95 * side, 0.3 * side, 2.5),
    house(x * 0.95 * side, z * 1.4 * side, 0.3 * side, 3), house(x * 1.4 * side, z * 1.4 * side, 0.35 * side, 5),
    house(x * 0.3 * side, z * 0.3 * side, 2, 2.5),
  ]);
  return {
    bake: { radius: RADIUS },
    objects: [{ at: [0, -0.5, 0], size: [2 * edge, 1, 2 * edge] }, ...houses],
    actors: ways.map(([x, z], i) => ({
      count: agents / 4, spacing: SPACING, at: [x * out, 0, z * out], team: `stream ${i}`, radius: RADIUS, height: 1.7, speed: 3,
    })),
    out,
  };
}

export class CrowdTab implements Tab {
  readonly rate = 30;
  readonly stage: Stage;
  readonly panel: HTMLElement;
  readonly banner: HTMLElement;
  world: World;
  arrivals = 0;
  #view: WorldView;
  #phases = new Phases();
  #heading = el("h2");
  #figures = el("div");
  #size = new Choice("Agents", SIZES, "3,000", () => this.restart());
  /** The two places between which each agent walks: the one that it is bound for comes first. */
  #trips = new Map<bigint, [number, number, number][]>();
  #drawnAt = -1;

  constructor(private readonly wits: Wits, private readonly host: Host) {
    this.stage = new Stage(host.canvas);
    this.#view = new WorldView(wits, this.stage, ["level", "obstacles", "actors"]);
    this.world = wits.createWorld();
    this.banner = el("div", {}, this.#heading, this.#size.element);
    this.panel = el("div.panel", {}, el("div.page", {}, section("The crowd", this.#figures), this.#view.element), this.#phases.element);
    this.restart();
  }

  get time(): number {
    return this.world.time;
  }

  hints(): Hint[] {
    return [{ keys: "Click", does: "put a crate in their way, or take it away" }, ...cameraHints];
  }

  restart(): void {
    const { out, ...scene } = sceneFor(Number(this.#size.value.replace(",", ""))), world = this.wits.createScene(scene);
    this.world.dispose();
    this.world = world;
    this.arrivals = 0;
    const handles = world.handles(), poses = world.poses(handles), goals = new Float32Array(3 * handles.length);
    this.#trips = new Map(Array.from(handles, (handle, i) => {
      const [x = 0, , z = 0] = poses.subarray(i * POSE_FLOATS), alongX = Math.abs(x) > Math.abs(z);
      const goal: [number, number, number] = alongX ? [x - 2 * out * Math.sign(x), 0, z] : [x, 0, z - 2 * out * Math.sign(z)];
      goals.set(goal, 3 * i);
      return [handle, [goal, [x, 0, z]]];
    }));
    world.go(handles, goals);
    this.#view.open(world);
    say(this.#heading, `${this.#size.value} agents cross a square`);
  }

  step(): void {
    this.world.step(1 / this.rate);
    for (const { type, actor } of this.world.events()) {
      const [next] = (type === "arrived" && this.#trips.get(actor.handle)?.reverse()) || [];
      if (!next) continue;
      this.arrivals++;
      actor.go(next);
    }
    this.#view.figures.read(this.world, true);
    this.#phases.record(this.world);
  }

  click(pixel: Vector2): void {
    const point = this.#view.groundAt(this.world, pixel);
    if (point) this.#view.crateToggle(point, pixel, 5)(this.world);
  }

  show(blend: number): Label[] {
    if (this.host.paused || this.#drawnAt !== this.time) this.#view.refresh(this.world);
    this.#drawnAt = this.time;
    return this.#view.pose(blend);
  }

  report(): void {
    const { agentsMoving, pathsPending } = this.world.stats();
    this.#phases.show(this.world);
    fill(this.#figures, [
      el("p", {}, "Each finds its own path, avoids the others, and turns back when it arrives. All of it runs on one thread."),
      table([], [["moving", count(agentsMoving)], ["awaiting a path", count(pathsPending)], ["crossings", count(this.arrivals)]]),
    ]);
  }
}

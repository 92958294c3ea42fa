// What the Scene and Level tabs share: a world with its past, the inspector, and the tools that a click uses.
import type { Vector2, Vector3 } from "three";
import type { Actor, Wits, World } from "wits";
import type { Hint, Host, Tab } from "../tab";
import { button, Choice, download, el, fill, Pages, say, section } from "../ui/dom";
import { attempt, notify } from "../ui/notice";
import { Phases } from "../ui/phases";
import type { Label } from "../view/labels";
import { Stage } from "../view/stage";
import { WorldView } from "../view/world_view";
import { describeMind } from "./mind";
import { Probe } from "./probe";
import { RATE, Session, type Input } from "./session";
import { describeSettings, type Schema } from "./settings";
import { Timeline } from "./timeline";

const toolHints = {
  Move: "move, or inspect an actor",
  Path: "set the start, then the goal",
  Agent: "add an agent",
  Guard: "add a guard",
  Obstacle: "add a crate, or take one away",
};
type Tool = keyof typeof toolHints;

export const cameraHints: Hint[] = [
  { keys: "Drag", does: "turn" },
  { keys: "Right drag", does: "pan" },
  { keys: "Wheel", does: "zoom" },
];

export abstract class WorldTab implements Tab {
  readonly rate = RATE;
  readonly stage: Stage;
  readonly panel = el("div.panel");
  readonly banner = el("div");
  readonly strip: HTMLElement;
  session: Session;
  protected readonly view: WorldView;
  protected readonly probe = new Probe();
  protected readonly heading = el("h2");
  protected readonly tool = new Choice<Tool>("Tool", Object.keys(toolHints) as Tool[], "Move");
  /** Where the pointer is, if it is over the view. */
  protected pointer: Vector2 | undefined;
  #timeline = new Timeline(
    (step) => attempt(() => this.#seek(step)),
    (actor) => this.#nameOf(actor),
  );
  #phases = new Phases();
  #mind = el("div");
  #settings = el("div");
  #hash = el("code", { ariaLabel: "Hash" });
  #pages: Pages | undefined;
  #settingsShown = "";
  #schema: Schema;
  #drawnStep = -1;

  constructor(
    protected readonly wits: Wits,
    protected readonly host: Host,
    layersOn: string[],
  ) {
    this.stage = new Stage(host.canvas);
    this.view = new WorldView(wits, this.stage, layersOn);
    this.session = new Session(wits, wits.createWorld());
    this.strip = this.#timeline.strip;
    this.#schema = (wits.schema() as Schema).properties?.["actors"]?.items ?? {};
    this.stage.scene.add(this.probe);
    this.banner.append(this.heading, this.tool.element, this.probe.element);
  }

  /** Builds the panel, with the subclass's own pages first. */
  protected layOut(pages: Record<string, HTMLElement> = {}): void {
    const save = button("Save as .wits", () => attempt(() => download("world.wits", this.world.save())));
    const events = el(
      "div",
      {},
      section("This moment", el("p.split", {}, el("span", {}, "hash ", this.#hash), save)),
      this.#timeline.list,
    );
    this.#pages = new Pages({
      ...pages,
      Mind: this.#mind,
      Settings: this.#settings,
      Layers: this.view.element,
      Events: events,
    });
    fill(this.panel, [this.#pages.element, this.#phases.element]);
  }

  get world(): World {
    return this.session.world;
  }

  get time(): number {
    return this.world.time;
  }

  /** Takes the world over, in place of the one that it had. */
  protected adopt(world: World, moveCamera = true): void {
    const old = this.session;
    this.session = new Session(this.wits, world);
    this.session.rewinds = old.rewinds + 1;
    old.world.dispose();
    this.view.open(world, moveCamera);
    if (moveCamera) this.probe.setEnds([]);
    this.probe.forget();
    this.host.invalidate();
  }

  hints(): Hint[] {
    return [{ keys: "Click", does: toolHints[this.tool.value] }, ...cameraHints];
  }

  restart(): void {
    this.session.restart();
    this.#rewound();
  }

  #seek(step: number): void {
    this.host.paused = true;
    this.session.seek(step);
    this.#rewound();
  }

  #rewound(): void {
    this.view.rewind(this.world);
    this.probe.forget();
    this.host.invalidate();
  }

  step(): void {
    try {
      this.session.advance();
    } finally {
      this.view.figures.read(this.world, true);
    }
    this.#phases.record(this.world);
  }

  /** Changes the world in a way that can be gone back over. */
  protected act(input: Input): void {
    this.session.act(input);
    this.view.figures.read(this.world, false);
  }

  /** The same, for something that is put in the world. */
  protected place(input: Input): void {
    this.act(input);
  }

  show(blend: number): Label[] {
    if (this.host.paused || this.#drawnStep !== this.session.step) {
      this.#drawnStep = this.session.step;
      this.view.refresh(this.world);
      this.probe.refresh(this.world);
    }
    return [...this.probe.labels, ...this.view.pose(blend)];
  }

  /** Whom the inspector asks whether an actor can see. */
  protected get hero(): Actor | undefined {
    return undefined;
  }

  report(paused: boolean): void {
    const { session, view } = this,
      figure = view.figures.find(view.selected);
    const prompt = () => [
      section("No actor is selected", el("p", {}, "Click one in the view, with the Move tool.")),
    ];
    this.#timeline.show(session);
    this.#phases.show(this.world);
    if (this.#hash.isConnected) say(this.#hash, paused ? this.world.hash() : "(pause to see it)");
    if (this.#mind.isConnected)
      fill(
        this.#mind,
        figure
          ? describeMind(this.wits, session, figure, this.hero, (actor) => this.#nameOf(actor))
          : prompt(),
      );
    const subject = `${figure?.actor.handle} ${session.rewinds}`;
    if (!this.#settings.isConnected) this.#settingsShown = "";
    else if (subject !== this.#settingsShown) {
      this.#settingsShown = subject;
      fill(this.#settings, figure ? this.#settingsOf(figure.name, figure.actor.handle) : prompt());
    }
  }

  #settingsOf(name: string, handle: bigint): ReturnType<typeof describeSettings> {
    return describeSettings(
      name,
      () => this.world.actor(handle).settings(),
      this.#schema,
      (change) => {
        this.act((world) => world.actor(handle).configure(change));
        // A switch may give or take a whole sense, with settings of its own.
        if (
          Object.keys(change).some(
            (key) => typeof change[key] === "boolean" && this.#schema.properties?.[key]?.anyOf,
          )
        )
          this.#settingsShown = "";
      },
    );
  }

  #nameOf(actor: bigint): string {
    return this.view.figures.find(actor)?.name ?? "someone";
  }

  point(pixel: Vector2 | undefined): void {
    this.pointer = pixel;
  }

  click(pixel: Vector2): void {
    const tool = this.tool.value,
      figure = tool === "Move" ? this.view.figureAt(pixel) : undefined;
    if (figure) {
      this.view.selected = figure.actor.handle;
      if (this.#pages?.choice.value !== "Settings") this.#pages?.choice.pick("Mind");
      return;
    }
    const point = this.view.groundAt(this.world, pixel);
    if (!point) return;
    if (tool === "Move") this.move(point);
    else if (tool === "Path") this.probe.click(point);
    else if (tool === "Obstacle") this.place(this.view.crateToggle(point, pixel, 2));
    else this.#addActor(tool, point);
  }

  /** A click on the ground with the Move tool sends every actor that has no mind of its own. */
  protected move(point: Vector3): void {
    const walkers = this.view.figures.list
      .filter(({ actor }) => !actor.character && actor.agent)
      .map(({ actor }) => actor.handle);
    if (walkers.length === 0) notify("There is no one to send. Add an agent first.");
    else this.act((world) => walkers.forEach((handle) => world.actor(handle).go(point)));
  }

  #addActor(tool: "Agent" | "Guard", point: Vector3): void {
    const at = this.world.navmesh()?.nearest(point),
      role = tool.toLowerCase();
    if (!at) return notify("There is no navmesh there to stand on.");
    let number = 1;
    while (this.world.find(`${role} ${number}`)) number++;
    const kind = tool === "Guard" ? { profile: "guard", team: "red" } : { team: "blue", speed: 4 };
    this.place((world) => {
      const { radius = 0.5, height } = world.navmesh()?.def ?? {};
      world.spawn({ ...kind, name: `${role} ${number}`, at, radius: Math.max(radius, 0.1), height });
    });
  }
}

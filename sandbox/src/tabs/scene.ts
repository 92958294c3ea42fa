// The scene or save that the page was opened with. If an actor is marked `player`, the user can be it.
import { Mesh, MeshBasicMaterial, RingGeometry, type Vector3 } from "three";
import type { Actor, Wits, World } from "wits";
import type { Hint, Host } from "../tab";
import { button, el, say } from "../ui/dom";
import { INK } from "../ui/palette";
import type { Label } from "../view/labels";
import { Player } from "../world/player";
import { WorldTab } from "../world/world_tab";

const RIPPLE_SECONDS = 1;

export class SceneTab extends WorldTab {
  player: Player | undefined;
  #play = button("", () => this.#playFromStart());
  #status = el("span", { role: "status" });
  #ripple = new Mesh(
    new RingGeometry(0.9, 1, 40).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({ color: INK, transparent: true }),
  );
  #thrownAt = -Infinity;

  constructor(wits: Wits, host: Host) {
    super(wits, host, [
      "level",
      "links",
      "obstacles",
      "paths",
      "routes",
      "actors",
      "sight",
      "memories",
      "states",
    ]);
    this.layOut();
    this.#play.classList.add("primary");
    this.heading.after(el("p.lead", {}, this.#play, this.#status));
    this.stage.scene.add(this.#ripple);
    this.open("No scene", wits.createWorld());
  }

  open(title: string, world: World): void {
    this.adopt(world);
    say(this.heading, title);
    const actors = world.actors(),
      hero = actors.find(({ def }) => def.player);
    this.player = hero && world.navmesh() ? new Player(this.wits, this.session, hero) : undefined;
    this.view.selected = (actors.find(({ character }) => character) ?? actors[0])?.handle;
  }

  protected override get hero(): Actor | undefined {
    return this.player?.actor;
  }

  #playFromStart(): void {
    this.restart();
    this.player?.takeOver();
    const at = this.hero?.position;
    if (at && !this.stage.toScreen(at)) this.stage.follow(at, 1);
    this.tool.pick("Move");
    this.host.paused = false;
  }

  override hints(): Hint[] {
    if (!this.player) return super.hints();
    const action = (keys: string, does: string) => ({ keys, does, act: () => this.press(`Key${keys}`) });
    return [
      { keys: "W A S D", does: "walk" },
      action("C", this.player.crouched ? "stand up" : "sneak"),
      action("F", "shoot"),
      action("T", "throw a noise"),
      action("E", "open, take"),
      ...super.hints(),
    ];
  }

  press(key: string): void {
    const { player, pointer } = this;
    if (!player) return;
    const target = () =>
      pointer && (this.view.figureAt(pointer)?.at.clone() ?? this.view.groundAt(this.world, pointer));
    if (key === "KeyC") player.crouched = !player.crouched;
    if (key === "KeyF") player.shoot(target());
    if (key === "KeyE") player.use();
    const landing = key === "KeyT" && player.throwStone(target());
    if (!landing) return;
    this.#ripple.position.copy(landing);
    this.#thrownAt = this.time;
  }

  protected override move(point: Vector3): void {
    if (this.player) this.player.go(point);
    else super.move(point);
  }

  override step(): void {
    this.player?.obeyKeys(this.stage);
    super.step();
  }

  override show(blend: number, seconds = 0): Label[] {
    const labels = super.show(blend),
      age = (this.time - this.#thrownAt) / RIPPLE_SECONDS;
    this.#ripple.visible = age >= 0 && age < 1;
    this.#ripple.scale.setScalar(this.#ripple.visible ? 0.5 + 4 * age : 1);
    this.#ripple.material.opacity = 1 - age;
    // The camera follows only while the player moves, so that it can be taken elsewhere for a look.
    const actor = this.player?.isPlayed ? this.player.actor : undefined,
      figure = this.view.figures.find(actor?.handle);
    if (actor && figure)
      this.stage.follow(
        figure.at,
        Math.min(0.2 * seconds * Math.hypot(...Object.values(actor.pose.velocity)), 1),
      );
    return labels;
  }

  override report(paused: boolean): void {
    super.report(paused);
    const { player } = this,
      isAlive = Boolean(player?.actor?.health),
      isPlayed = player?.isPlayed ?? false;
    this.#play.hidden = !player || (isPlayed && isAlive);
    say(this.#play, isPlayed ? "Try again" : `Play the ${player?.name}`);
    if (!player)
      say(
        this.#status,
        this.session.world.level.info().objects || this.view.figures.list.length
          ? ""
          : "Drop in a .wits save.",
      );
    else if (!isPlayed) say(this.#status, "or take over with a key");
    else
      say(
        this.#status,
        isAlive
          ? `You are the ${player.name}. Health ${player.actor?.health.toFixed(0)}.`
          : "or drag the timeline back",
      );
  }
}

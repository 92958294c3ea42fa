// What the classes of the idiomatic layer share: one instance of the module, and the ownership of its objects.
import { Callbacks } from "./callbacks.js";
import { WitsError } from "./error.js";
import type { Low, ServicesInput } from "./generated.js";
import type { Pointer } from "./heap.js";

/** Told how far a bake has come, from 0 to 1. Returning false cancels it. */
export type Progress = (done: number) => boolean | void;

export class Runtime {
  readonly callbacks: Callbacks;
  /** Lent to every object: a clock, and the way to `watch`. */
  readonly services: ServicesInput;
  /** Calls never overlap, so one pathfinder serves every navmesh. */
  readonly finder: Pointer<"Pathfinder">;
  #progress: Progress | undefined;

  constructor(readonly low: Low) {
    this.callbacks = new Callbacks(low);
    this.finder = low.pathfinderCreate(null);
    this.services = {
      clock: this.callbacks.add({ parameters: ["i"], result: "d" }, () => performance.now() / 1000),
      progress: this.callbacks.add({ parameters: ["i", "f"], result: "i" }, (_: number, done: number) =>
        Number(this.#progress?.(done) !== false),
      ),
    };
  }

  /** Sends the progress of what `job` does to `progress`. */
  watch<T>(progress: Progress | undefined, job: () => T): T {
    const outer = this.#progress;
    this.#progress = progress;
    try {
      return job();
    } finally {
      this.#progress = outer;
    }
  }
}

/** An object in the module's memory, which the garbage collector cannot see: dispose of it when done. */
export abstract class Resource<Name extends string> {
  protected readonly low: Low;
  #pointer: Pointer<Name> | null;
  #owner: Resource<string> | undefined;

  /** With an `owner`, it lasts as long as that does. */
  constructor(
    protected readonly runtime: Runtime,
    pointer: Pointer<Name>,
    owner?: Resource<string>,
  ) {
    this.low = runtime.low;
    this.#pointer = pointer;
    this.#owner = owner;
  }

  /** For calls of the low layer. */
  get pointer(): Pointer<Name> {
    void this.#owner?.pointer;
    if (!this.#pointer) throw new WitsError("wrong_state", "this object has been disposed of");
    return this.#pointer;
  }

  /** Frees it, unless a world owns it. Any later use throws. */
  dispose(): void {
    if (this.#owner || !this.#pointer) return;
    this.destroy(this.#pointer);
    this.#pointer = null;
  }

  protected abstract destroy(pointer: Pointer<Name>): void;
}

/** The number of a word in a list of C's constants. */
export function choose<Word extends string>(words: readonly Word[], word: Word): number {
  const index = words.indexOf(word);
  if (index < 0) throw new WitsError("invalid_argument", `"${word}" is none of ${words.join(", ")}`);
  return index;
}

/** How many points a flat array of x, y, z holds. */
export function countPoints(coordinates: ArrayLike<number>, name: string): number {
  if (coordinates.length % 3 === 0) return coordinates.length / 3;
  throw new WitsError(
    "invalid_argument",
    `${name} has ${coordinates.length} numbers, which is no multiple of 3`,
  );
}

export const hex = (hash: bigint): string => hash.toString(16).padStart(16, "0");

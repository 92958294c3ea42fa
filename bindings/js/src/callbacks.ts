// JavaScript functions as C's function pointers.
import type { Heap } from "./heap.js";

const valueTypes = { i: 0x7f, j: 0x7e, f: 0x7d, d: 0x7c } as const;
type Letter = keyof typeof valueTypes;

/** i is an int32 or a pointer, j an int64, f a float and d a double. */
export interface Prototype {
  parameters: readonly Letter[];
  result?: Letter;
}

// A table takes only WebAssembly's own functions, so a tiny module imports the function and exports it again.
function wrap(
  { parameters, result }: Prototype,
  call: (...values: never[]) => unknown,
): WebAssembly.ExportValue | undefined {
  const list = (letters: readonly Letter[]) => [
    letters.length,
    ...letters.map((letter) => valueTypes[letter]),
  ];
  const type = [1, 0x60, ...list(parameters), ...list(result ? [result] : [])];
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    f = 0x66;
  const bytes = [...header, 1, type.length, ...type, 2, 7, 1, 1, f, 1, f, 0, 0, 7, 5, 1, 1, f, 0, 0];
  return new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes)), { f: { f: call } }).exports[
    "f"
  ];
}

export class Callbacks {
  #free: number[] = [];

  constructor(private readonly heap: Heap) {}

  /** If `call` throws, C gets `fallback`, and the exception comes out of the call into the library. */
  add<Values extends unknown[]>(
    prototype: Prototype,
    call: (...values: Values) => number | bigint | void,
    fallback: number | bigint = 0,
  ): number {
    const table = this.heap.raw.__indirect_function_table,
      pointer = this.#free.pop() ?? table.grow(1);
    table.set(
      pointer,
      wrap(prototype, (...values: Values) => {
        try {
          return call(...values);
        } catch (error) {
          this.heap.throwLater(error);
          return fallback;
        }
      }),
    );
    return pointer;
  }

  remove(pointer: number): void {
    this.heap.raw.__indirect_function_table.set(pointer, null);
    this.#free.push(pointer);
  }
}

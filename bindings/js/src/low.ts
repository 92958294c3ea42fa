// "wits/low": the constants, structs and functions of the C library, as its headers declare them.
export type { Callbacks, Prototype } from "./callbacks.js";
export * from "./generated.js";
export type { Codec, List, Pointer } from "./heap.js";

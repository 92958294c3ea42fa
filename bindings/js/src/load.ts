import { Wits } from "./wits.js";

async function readBytes(url: URL | string): Promise<BufferSource> {
  const isNode = typeof Reflect.get(globalThis, "process") === "object";
  if (isNode && !/^(https?|data):/.test(String(url))) {
    const name = "node:fs/promises"; // in a variable, so that bundlers leave it alone
    const files = (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as {
      readFile(path: URL | string): Promise<BufferSource>;
    };
    return files.readFile(String(url).startsWith("file:") ? new URL(url) : url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${String(url)}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

/** Loads the library, from the wits.wasm beside this file unless another place is given. */
export async function loadWits(url: URL | string = new URL("./wits.wasm", import.meta.url)): Promise<Wits> {
  return Wits.instantiate(await readBytes(url));
}

// A bake runs in a worker of its own, so that the page goes on, and ending the worker cancels it.
import type { BakeDefInput } from "wits/low";
import BakeWorker from "./worker?worker&inline";

export interface LevelFile {
  file: File;
  /** Metres in one of its units. */
  scale: number;
  zIsUp: boolean;
}

export interface Request {
  wasm: Uint8Array<ArrayBuffer>;
  /** A file to read, or the save of a world that has no navmesh. */
  source: LevelFile | Uint8Array;
  def: BakeDefInput;
}

/** A file gives `read` first. Then comes progress, and last `baked` or `failed`. */
export type Reply =
  | { type: "read"; save: Uint8Array }
  | { type: "progress"; done: number }
  | { type: "baked"; save: Uint8Array; seconds: number }
  | { type: "failed"; cause: string };

/** Gives the function that cancels it. */
export function startBake(request: Request, hear: (reply: Reply) => void): () => void {
  const worker = new BakeWorker();
  const cancel = () => {
    worker.onmessage = null;
    worker.terminate();
  };
  const pass = (reply: Reply) => {
    if (reply.type === "baked" || reply.type === "failed") cancel();
    hear(reply);
  };
  worker.onmessage = ({ data }: MessageEvent<Reply>) => pass(data);
  worker.onerror = (event) => {
    event.preventDefault();
    pass({ type: "failed", cause: event.message || "the worker stopped" });
  };
  worker.postMessage(request);
  return cancel;
}

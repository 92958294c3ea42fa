import { Wits } from "wits";
import wasmUrl from "wits/wits.wasm?inline";
import { Shell } from "./shell";
import "./style/frame.css";
import "./style/view.css";
import "./style/panel.css";
import "./style/narrow.css";
import { CrowdTab } from "./tabs/crowd";
import { HockeyTab } from "./tabs/hockey";
import { LevelTab } from "./tabs/level";
import { RaceTab } from "./tabs/race";
import { SceneTab } from "./tabs/scene";
import { button, el, messageOf } from "./ui/dom";
import { clearNotice, notify } from "./ui/notice";

const MOST_FILE_BYTES = 256 * 2 ** 20;

type Sandbox = Shell<{ Scene: SceneTab; Level: LevelTab; Crowd: CrowdTab; Race: RaceTab; Hockey: HockeyTab }>;

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const letters = atob(text),
    bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

// A world that is only geometry goes to the tab that bakes.
function openSave(sandbox: Sandbox, wits: Wits, title: string, bytes: Uint8Array): void {
  const isPacked = new TextDecoder().decode(bytes.subarray(0, 8)) === "WITSDATA";
  const world = isPacked ? wits.createScene(bytes) : wits.loadWorld(bytes);
  if (world.navmesh() || world.handles().length > 0) sandbox.open("Scene").open(title, world);
  else sandbox.open("Level").open(title, world);
}

async function openFile(sandbox: Sandbox, wits: Wits, file: File): Promise<void> {
  clearNotice();
  try {
    if (file.size > MOST_FILE_BYTES)
      throw new Error(
        "it is over 256 MB, which is more than this page opens. The wits command takes larger ones",
      );
    if (/\.wits$/i.test(file.name))
      openSave(sandbox, wits, file.name, new Uint8Array(await file.arrayBuffer()));
    else if (/\.(glb|obj)$/i.test(file.name)) sandbox.open("Level").read(file);
    else
      throw new Error(
        "this page opens .glb and .obj levels and .wits saves. For scenes and other levels, run: wits view FILE -o page.html",
      );
  } catch (error) {
    notify(`${file.name}: ${messageOf(error)}`, true);
  }
}

function takeDrops(take: (files: FileList | null | undefined) => void): void {
  const hover = (event: DragEvent, isOver: boolean) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", isOver);
  };
  addEventListener("dragover", (event) => hover(event, true));
  addEventListener("dragleave", (event) => hover(event, false));
  addEventListener("drop", (event) => {
    hover(event, false);
    take(event.dataTransfer?.files);
  });
}

async function start(): Promise<void> {
  const wasm = fromBase64(wasmUrl.slice(wasmUrl.indexOf(",") + 1)),
    wits = await Wits.instantiate(wasm);
  const picker = el("input", { type: "file", accept: ".glb,.obj,.wits", hidden: true });
  const sandbox: Sandbox = new Shell(
    {
      Scene: (host) => new SceneTab(wits, host),
      Level: (host) => new LevelTab(wits, host, wasm),
      Crowd: (host) => new CrowdTab(wits, host),
      Race: (host) => new RaceTab(wits, host),
      Hockey: (host) => new HockeyTab(wits, host),
    },
    el(
      "div.opener",
      {},
      el("span", {}, "Drop a GLB, OBJ or .wits file anywhere"),
      button("Open…", () => picker.click()),
      picker,
    ),
  );
  const take = (files: FileList | null | undefined) => void (files?.[0] && openFile(sandbox, wits, files[0]));
  takeDrops(take);
  picker.onchange = () => {
    take(picker.files);
    picker.value = "";
  };
  Object.assign(globalThis, { sandbox, wits }); // for the console

  const [title = "", save] = document.getElementById("opened")?.textContent?.split(" ") ?? [];
  try {
    if (save) openSave(sandbox, wits, new TextDecoder().decode(fromBase64(title)), fromBase64(save));
  } catch (error) {
    notify(`The world in this page cannot be opened: ${messageOf(error)}`, true);
  }
  if (!sandbox.tab) sandbox.open("Level");
}

start().catch((error: unknown) =>
  document.body.replaceChildren(
    el(
      "p",
      {},
      `The sandbox needs WebGL 2, and WebAssembly with SIMD. It could not start: ${messageOf(error)}`,
    ),
  ),
);

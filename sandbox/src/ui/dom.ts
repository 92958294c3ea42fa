// Elements and controls. Text only ever becomes a text node, so no name from a scene or a file is read as markup.

export type Child = Node | string | false | undefined;
type Tags = HTMLElementTagNameMap;

/** `selector` is a tag with any classes, such as "div.row". */
export function el<Tag extends keyof Tags>(
  selector: Tag | `${Tag}.${string}`,
  properties: Partial<Tags[Tag]> = {},
  ...children: Child[]
): Tags[Tag] {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag as Tag), properties);
  element.classList.add(...classes);
  fill(element, children);
  return element;
}

export function fill(element: Element, children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** Leaves the element alone if it already says that, so that a selection in it lasts. */
export function say(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function button(label: string, onclick: (event: MouseEvent) => void, title = ""): HTMLButtonElement {
  return el("button", { type: "button", onclick, title }, label);
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return el("section", { ariaLabel: title }, el("h2", {}, title), ...children);
}

export function table(head: string[], rows: Child[][]): HTMLTableElement {
  return el(
    "table",
    {},
    head.length > 0 && el("tr", {}, ...head.map((cell) => el("th", {}, cell))),
    ...rows.map((row) => el("tr", {}, ...row.map((cell) => el("td", {}, cell)))),
  );
}

export function swatch(color: string): HTMLElement {
  const element = el("i.swatch");
  element.style.background = color;
  return element;
}

export function meter(share: number): HTMLElement {
  const bar = el("i");
  bar.style.width = `${Math.round(100 * share)}%`;
  return el("span.meter", { title: share.toFixed(2) }, bar);
}

/** A row of buttons of which one is pressed. */
export class Choice<Value extends string> {
  readonly element: HTMLElement;

  constructor(
    label: string,
    values: readonly Value[],
    public value: Value,
    private readonly changed: (value: Value) => void = () => {},
  ) {
    this.element = el(
      "div.choice",
      { role: "group", ariaLabel: label },
      ...values.map((each) => button(each, () => this.pick(each))),
    );
    this.show(value);
  }

  /** As `pick`, but tells no one. */
  show(value: Value): void {
    this.value = value;
    for (const child of this.element.children) child.ariaPressed = String(child.textContent === value);
  }

  pick(value: Value): void {
    this.show(value);
    this.changed(value);
  }
}

/** Named parts of a panel, shown one at a time. */
export class Pages {
  readonly element: HTMLElement;
  readonly choice: Choice<string>;

  constructor(pages: Record<string, HTMLElement>) {
    const names = Object.keys(pages),
      first = names[0] ?? "",
      body = el("div.page", {}, pages[first]);
    this.choice = new Choice("Panel", names, first, (name) => fill(body, [pages[name]]));
    this.element = el("div.pages", {}, this.choice.element, body);
  }
}

/** A float without the digits that widening it to a double made up. */
export const tidy = (value: number): number =>
  Number.isInteger(value) ? value : Number(value.toPrecision(6));
export const words = (name: string): string => name.replaceAll("_", " ");
export const count = (value: number | bigint): string => value.toLocaleString("en");
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

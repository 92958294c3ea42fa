import { el } from "./dom";

export interface Series {
  color: string;
  values: number[];
}

const WIDTH = 312,
  HEIGHT = 104,
  LEFT = 34,
  TOP = 6,
  BOTTOM = HEIGHT - 16,
  SHARPNESS = 2;

/** Lines over time, round a zero in the middle. */
export class Chart {
  readonly element = el("canvas.chart", {
    width: WIDTH * SHARPNESS,
    height: HEIGHT * SHARPNESS,
    role: "img",
  });

  /** The axis reaches at least `least` either way. */
  constructor(
    label: string,
    private readonly least: number,
  ) {
    this.element.ariaLabel = label;
  }

  /** Values are `interval` seconds apart. */
  plot(series: Series[], interval: number): void {
    const pen = this.element.getContext("2d");
    if (!pen) return;
    const peak = series.reduce(
      (most, { values }) => values.reduce((a, b) => Math.max(a, Math.abs(b)), most),
      0,
    );
    const reach = Math.max(Math.ceil(peak / this.least), 1) * this.least;
    const seconds = Math.max(Math.ceil(((series[0]?.values.length ?? 0) * interval) / 30), 1) * 30;
    const x = (time: number) => LEFT + ((WIDTH - LEFT) * time) / seconds;
    const y = (value: number) => TOP + ((BOTTOM - TOP) * (reach - value)) / (2 * reach);
    pen.setTransform(SHARPNESS, 0, 0, SHARPNESS, 0, 0);
    pen.clearRect(0, 0, WIDTH, HEIGHT);
    Object.assign(pen, {
      font: "11px system-ui, sans-serif",
      textAlign: "right",
      textBaseline: "middle",
      lineWidth: 1.6,
    });
    for (const value of [reach, 0, -reach]) {
      pen.fillStyle = value ? "#2e3744" : "#5b6676";
      pen.fillRect(LEFT, y(value), WIDTH - LEFT, 1);
      pen.fillStyle = "#a3adbb";
      pen.fillText(`${value > 0 ? "+" : ""}${value}`, LEFT - 5, y(value));
    }
    for (const time of [seconds / 2, seconds]) pen.fillText(`${time} s`, x(time), HEIGHT - 6);
    for (const { color, values } of series) {
      pen.strokeStyle = color;
      pen.beginPath();
      values.forEach((value, i) => pen.lineTo(x(i * interval), y(value)));
      pen.stroke();
    }
  }
}

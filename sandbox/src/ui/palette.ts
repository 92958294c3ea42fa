// Colours that stay apart for viewers who cannot tell red from green (Okabe and Ito, 2008), as the library's own do.
export const BLUE = "#0072b2",
  SKY = "#56b4e9",
  ORANGE = "#e69f00",
  VERMILION = "#d55e00";
export const TEAL = "#009e73",
  PURPLE = "#cc79a7",
  YELLOW = "#f0e442",
  GREY = "#8a9099",
  INK = "#222831";

const series = [BLUE, VERMILION, PURPLE, ORANGE, TEAL, SKY, YELLOW, GREY];

export const colorAt = (index: number): string => series[index % series.length] ?? GREY;

/** From a drawing's 0xRRGGBBAA, without its opacity. */
export const opaque = (color: number): string => `#${(color >>> 8).toString(16).padStart(6, "0")}`;

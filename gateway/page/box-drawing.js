/** Lines and blocks are drawn, since a font's would leave gaps between cells. */

/** The arms of each sign, in the order left, right, up, down. */
const ARMS = new Map(
  Object.entries({ "─": "lr", "│": "ud", "├": "rud", "┤": "lud", "┬": "lrd", "┴": "lru", "┼": "lrud" }),
);
/** Which way each corner's arms go. */
const CORNERS = new Map(Object.entries({ "╭": [1, 1], "╮": [-1, 1], "╰": [1, -1], "╯": [-1, -1] }));
/** Left, top, right and bottom, in eighths of a cell. */
const BLOCKS = new Map(
  Object.entries({
    "█": [0, 0, 8, 8],
    "▀": [0, 0, 8, 4],
    "▌": [0, 0, 4, 8],
    "▐": [4, 0, 8, 8],
    ...Object.fromEntries([..."▁▂▃▄▅▆▇"].map((sign, nth) => [sign, [0, 7 - nth, 8, 8]])),
  }),
);

/**
 * Draws in the pen's fill colour.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} sign
 * @param {{x: number, y: number, width: number, height: number}} cell
 * @returns {boolean} False if it is for the font to draw.
 */
export function drawShape(pen, sign, { x, y, width, height }) {
  const thickness = Math.max(1, Math.round(width / 9));
  const [midX, midY] = [x + Math.floor((width - thickness) / 2), y + Math.floor((height - thickness) / 2)];
  const [arms, corner, block] = [ARMS.get(sign), CORNERS.get(sign), BLOCKS.get(sign)];
  if (arms) {
    if (arms.includes("l")) pen.fillRect(x, midY, midX - x + thickness, thickness);
    if (arms.includes("r")) pen.fillRect(midX, midY, x + width - midX, thickness);
    if (arms.includes("u")) pen.fillRect(midX, y, thickness, midY - y + thickness);
    if (arms.includes("d")) pen.fillRect(midX, midY, thickness, y + height - midY);
  } else if (corner) {
    const [bendX, bendY] = [midX + thickness / 2, midY + thickness / 2];
    const endX = corner[0] > 0 ? x + width : x;
    pen.beginPath();
    pen.moveTo(bendX, corner[1] > 0 ? y + height : y);
    pen.arcTo(bendX, bendY, endX, bendY, Math.abs(endX - bendX));
    pen.lineWidth = thickness;
    pen.strokeStyle = pen.fillStyle;
    pen.stroke();
  } else if (block) {
    const [left, top, right, bottom] = block.map((eighths, nth) => Math.round(((nth % 2 ? height : width) * eighths) / 8));
    pen.fillRect(x + left, y + top, right - left, bottom - top);
  }
  return Boolean(arms ?? corner ?? block);
}

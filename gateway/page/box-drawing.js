/** Draws box and block characters as shapes, because a font's glyphs leave gaps between cells. */

/** For each line character, the cell edges that its lines reach: (l)eft, (r)ight, (u)p, (d)own. */
const ARMS = new Map(
  Object.entries({ "─": "lr", "│": "ud", "├": "rud", "┤": "lud", "┬": "lrd", "┴": "lru", "┼": "lrud" }),
);
/** For each rounded corner, the directions in which its two lines leave the cell's centre, as [x, y]. */
const CORNERS = new Map(Object.entries({ "╭": [1, 1], "╮": [-1, 1], "╰": [1, -1], "╯": [-1, -1] }));
/** For each block character, the rectangle to fill: [left, top, right, bottom], in eighths of a cell. */
const BLOCKS = new Map(
  Object.entries({
    "█": [0, 0, 8, 8],
    "▀": [0, 0, 8, 4],
    "▌": [0, 0, 4, 8],
    "▐": [4, 0, 8, 8],
    ...Object.fromEntries([..."▁▂▃▄▅▆▇"].map((char, i) => [char, [0, 7 - i, 8, 8]])),
  }),
);

/**
 * Draws a box or block character in a cell, using the canvas's current fill colour.
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} char
 * @param {{x: number, y: number, width: number, height: number}} cell
 * @returns {boolean} False if the character is not a box or block.
 */
export function drawShape(ctx, char, { x, y, width, height }) {
  const thickness = Math.max(1, Math.round(width / 9));
  const [midX, midY] = [x + Math.floor((width - thickness) / 2), y + Math.floor((height - thickness) / 2)];
  const [arms, corner, block] = [ARMS.get(char), CORNERS.get(char), BLOCKS.get(char)];
  if (arms) {
    if (arms.includes("l")) ctx.fillRect(x, midY, midX - x + thickness, thickness);
    if (arms.includes("r")) ctx.fillRect(midX, midY, x + width - midX, thickness);
    if (arms.includes("u")) ctx.fillRect(midX, y, thickness, midY - y + thickness);
    if (arms.includes("d")) ctx.fillRect(midX, midY, thickness, y + height - midY);
  } else if (corner) {
    const [bendX, bendY] = [midX + thickness / 2, midY + thickness / 2];
    const endX = corner[0] > 0 ? x + width : x;
    ctx.beginPath();
    ctx.moveTo(bendX, corner[1] > 0 ? y + height : y);
    ctx.arcTo(bendX, bendY, endX, bendY, Math.abs(endX - bendX));
    ctx.lineWidth = thickness;
    ctx.strokeStyle = ctx.fillStyle;
    ctx.stroke();
  } else if (block) {
    const [left, top, right, bottom] = block.map((eighths, i) => Math.round(((i % 2 ? height : width) * eighths) / 8));
    ctx.fillRect(x + left, y + top, right - left, bottom - top);
  }
  return Boolean(arms ?? corner ?? block);
}

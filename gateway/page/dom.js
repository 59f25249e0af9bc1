/** Describes elements, and changes the page to match. Elements are reused, so focus, scrolling and taps survive a frame. */

/**
 * An element is rebuilt if its `identity` changes. `paint` draws a new canvas. `vars` are CSS
 * variables. Every other property is an attribute, which is left out if it is false or undefined.
 * @typedef {{identity?: string, paint?: (canvas: HTMLCanvasElement) => void, vars?: Record<string, string>} & Record<string, unknown>} Props
 * @typedef {{tag: string, props: Props, children: Child[]}} Description
 * @typedef {Description | string | false | null | undefined} Child
 */

const NOT_ATTRIBUTES = ["identity", "paint", "vars"];

/** @type {WeakMap<Node, Description>} */
const described = new WeakMap();

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, props?: Props, ...children: (Child | Child[])[]) => Description} */
export const h = (tag, props = {}, ...children) => ({ tag, props, children: children.flat() });

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  let old = parent.firstChild;
  for (const child of children) {
    // An absent child keeps its place as empty text, so that the children after it are not rebuilt.
    const [node, next] = [child && typeof child === "object" ? patchElement(old, child) : patchText(old, child || ""), old?.nextSibling ?? null];
    if (!old) parent.append(node);
    else if (old !== node) old.replaceWith(node);
    old = next;
  }
  while (old?.nextSibling) old.nextSibling.remove();
  old?.remove();
}

/**
 * @param {Node | null} old
 * @param {string} text
 */
function patchText(old, text) {
  if (!(old instanceof Text)) return new Text(text);
  if (old.data !== text) old.data = text;
  return old;
}

/**
 * @param {Node | null} old
 * @param {Description} description
 */
function patchElement(old, description) {
  const { tag, props, children } = description;
  const before = old && described.get(old);
  const isReused = before?.tag === tag && before.props.identity === props.identity;
  const element = /** @type {HTMLElement} */ (isReused ? old : document.createElement(tag));
  const oldProps = isReused ? before.props : {};
  for (const name in { ...oldProps, ...props }) {
    const value = props[name];
    if (value === oldProps[name] || NOT_ATTRIBUTES.includes(name)) continue;
    if (value === false || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const name in { ...oldProps.vars, ...props.vars }) {
    if (props.vars?.[name] !== oldProps.vars?.[name]) element.style.setProperty(`--${name}`, props.vars?.[name] ?? null);
  }
  if (!isReused && element instanceof HTMLCanvasElement) props.paint?.(element);
  described.set(element, description);
  patch(element, children);
  return element;
}

/**
 * @param {number} width
 * @param {number} height
 * @param {HTMLCanvasElement} canvas
 */
export function context2d(width, height, canvas = document.createElement("canvas")) {
  Object.assign(canvas, { width, height });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  ctx.imageSmoothingEnabled = false;
  return ctx;
}

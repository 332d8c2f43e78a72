// Zoom and pan. Lengths are device pixels and the page's corner lies on a whole one, which keeps texels crisp.

import { byId } from './dom.js';
import { state, update } from './store.js';

const STEPS = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
const MARGIN = 32;

export const canvas = /** @type {HTMLCanvasElement} */ (byId('canvas'));

/** @param {number} zoom */
const allowed = (zoom) => Math.min(Math.max(zoom, STEPS[0]), STEPS[STEPS.length - 1]);

/**
 * Keeps some of the page in sight.
 * @param {number} x
 * @param {number} y
 * @param {number} zoom
 */
function place(x, y, zoom, fitted = false) {
  const { width, height } = state.sheet?.image ?? { width: 0, height: 0 };
  update({ camera: {
    x: Math.round(Math.min(Math.max(x, MARGIN - width * zoom), canvas.width - MARGIN)),
    y: Math.round(Math.min(Math.max(y, MARGIN - height * zoom), canvas.height - MARGIN)),
    zoom,
    fitted,
  } });
}

/**
 * @param {number[]} box on the page
 * @param {number} zoom
 */
function centre([x, y, width, height], zoom, fitted = false) {
  place(canvas.width / 2 - (x + width / 2) * zoom, canvas.height / 2 - (y + height / 2) * zoom, zoom, fitted);
}

/** @param {number[]} box */
function zoomThatFits([, , width, height]) {
  const margins = 2 * MARGIN * devicePixelRatio;
  const room = Math.min((canvas.width - margins) / width, (canvas.height - margins) / height);
  return allowed(room >= 1 ? Math.floor(room) : room);
}

export function fitPage() {
  if (!state.sheet) return;
  const box = [0, 0, state.sheet.image.width, state.sheet.image.height];
  centre(box, zoomThatFits(box), true);
}

/** @param {number[]} box */
export const frame = (box) => centre(box, Math.min(zoomThatFits(box), 16));

/**
 * Pans to a box unless it is in sight already.
 * @param {number[]} box
 */
export function reveal(box) {
  const [left, top] = toPage(0, 0), [right, bottom] = toPage(canvas.width, canvas.height);
  const [x, y, width, height] = box;
  if (x < left || y < top || x + width > right || y + height > bottom) centre(box, state.camera.zoom);
}

/**
 * @param {number} x
 * @param {number} y
 */
export const toPage = (x, y) => [(x - state.camera.x) / state.camera.zoom, (y - state.camera.y) / state.camera.zoom];

/**
 * @param {number} x
 * @param {number} y
 */
export const panBy = (x, y) => place(state.camera.x + x, state.camera.y + y, state.camera.zoom);

/**
 * Zooms about a point of the stage.
 * @param {number} wanted
 */
export function zoomTo(wanted, x = canvas.width / 2, y = canvas.height / 2) {
  const zoom = allowed(wanted), [pageX, pageY] = toPage(x, y);
  place(x - pageX * zoom, y - pageY * zoom, zoom);
}

/**
 * @param {number} direction 1 for in, -1 for out
 * @param {number} [x]
 * @param {number} [y]
 */
export function zoomStep(direction, x, y) {
  const { zoom } = state.camera;
  const next = direction > 0 ? STEPS.find((step) => step > zoom) : STEPS.filter((step) => step < zoom).pop();
  zoomTo(next ?? zoom, x, y);
}

// The pointer, the wheel and the arrow keys on the stage.

import { call, showFailure } from './api.js';
import { canvas, panBy, toPage, zoomStep } from './camera.js';
import { contextOf, newCanvas } from './dom.js';
import { meshPath } from './mesh.js';
import { frameSelection, select } from './navigation.js';
import { state, update } from './store.js';

const DRAG_FROM = 4; // CSS pixels; a shorter move is a click
const WHEEL_STEP = 50; // a touchpad sends many small turns
const ARROW_STEP = 64;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const probe = contextOf(newCanvas(1, 1));
/** @type {{start: number[], last: number[], dragged: boolean} | null} */
let press = null;
let wheelTurn = 0;

/** @param {MouseEvent} event */
const onStage = (event) => [event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio];

/** @param {number[]} point on the stage */
function hover([stageX, stageY]) {
  const [x, y] = toPage(stageX, stageY), { sheet } = state;
  if (!sheet || x < 0 || y < 0 || x >= sheet.image.width || y >= sheet.image.height) {
    update({ pointer: null, hovered: '' });
    return;
  }
  const sprite = [...sheet.sprites.values()].find((each) => {
    const [left, top, width, height] = each.bounds;
    return x >= left && y >= top && x < left + width && y < top + height && probe.isPointInPath(meshPath(each), x, y);
  });
  update({ pointer: [Math.floor(x), Math.floor(y)], hovered: sprite?.name ?? '' });
}

/**
 * Selects the sprite at a point. Where duplicates share it, each click takes the next of them.
 * @param {number[]} point on the stage
 */
async function pick([stageX, stageY]) {
  if (!state.sheet) return;
  const [x, y] = toPage(stageX, stageY), { atlas, number } = state.sheet;
  const { sprites } = await call('sprite_at', { atlas, page: number, x, y });
  const next = sprites[(sprites.indexOf(state.selected?.name ?? '') + 1) % sprites.length];
  select(next === undefined ? null : { atlas, name: next, page: number }, false);
}

/** @param {PointerEvent} event */
function onMove(event) {
  const point = onStage(event);
  if (!press) return hover(point);
  press.dragged ||= Math.hypot(point[0] - press.start[0], point[1] - press.start[1]) > DRAG_FROM * devicePixelRatio;
  if (!press.dragged) return;
  canvas.classList.add('dragged');
  const [x, y] = point.map(Math.round);
  panBy(x - press.last[0], y - press.last[1]);
  press.last = [x, y];
}

/** @param {PointerEvent} event */
function onRelease(event) {
  if (event.type === 'pointerup' && event.button === 0 && press && !press.dragged) pick(press.start).catch(showFailure);
  press = null;
  canvas.classList.remove('dragged');
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  const pinched = event.ctrlKey; // how browsers report a pinch on a touchpad
  wheelTurn += event.deltaY * (pinched ? 4 : 1);
  if (Math.abs(wheelTurn) < WHEEL_STEP) return;
  const [x, y] = onStage(event);
  zoomStep(-Math.sign(wheelTurn), x, y);
  wheelTurn = 0;
}

export function startStageInput() {
  canvas.addEventListener('pointerdown', (event) => {
    if (event.button > 1) return;
    canvas.setPointerCapture(event.pointerId);
    press = { start: onStage(event), last: onStage(event).map(Math.round), dragged: false };
  });
  canvas.addEventListener('pointermove', onMove);
  canvas.addEventListener('pointerup', onRelease);
  canvas.addEventListener('pointercancel', onRelease);
  canvas.addEventListener('pointerleave', () => update({ pointer: null, hovered: '' }));
  canvas.addEventListener('dblclick', frameSelection);
  canvas.addEventListener('wheel', onWheel, { passive: false });
  canvas.addEventListener('keydown', (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) panBy(arrow[0] * ARROW_STEP * devicePixelRatio, arrow[1] * ARROW_STEP * devicePixelRatio);
  });
}

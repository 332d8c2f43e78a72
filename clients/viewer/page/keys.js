// The keys that work anywhere in the window, and the sheet that lists them.

import { fitPage, zoomStep, zoomTo } from './camera.js';
import { byId, element } from './dom.js';
import { frameSelection, select, selectNextMoved, stepAtlas, stepPage } from './navigation.js';
import { cancel, pack } from './session.js';
import { search, stepSprite } from './sprite_list.js';
import { state, update } from './store.js';

const sheet = /** @type {HTMLDialogElement} */ (byId('keys'));

/** @type {[string, Record<string, () => void>][]} */
const BINDINGS = [
  ['Pack', { 'P': () => pack('pack') }],
  ['Repack', { 'Shift+P': () => pack('repack') }],
  ['Cancel the pack', { 'X': cancel }],
  ['Search', { '/': () => { search.focus(); search.select(); } }],
  ['Previous and next sprite', { '↑': () => stepSprite(-1), '↓': () => stepSprite(1) }],
  ['Next sprite that changed or moved', { 'N': selectNextMoved }],
  ['Deselect, then clear the marks', { 'Esc': () => state.selected ? select(null) : update({ moved: new Map() }) }],
  ['Previous and next page', { '[': () => stepPage(-1), ']': () => stepPage(1) }],
  ['Previous and next atlas', { ',': () => stepAtlas(-1), '.': () => stepAtlas(1) }],
  ['Zoom out and in', { '-': () => zoomStep(-1), '+': () => zoomStep(1) }],
  ['Fit the page', { '0': fitPage }],
  ['One texel to a pixel', { '1': () => zoomTo(1) }],
  ['Zoom to the sprite', { 'F': frameSelection }],
  ['Colour or alpha', { 'A': () => update({ alpha: !state.alpha }) }],
  ['Meshes', { 'M': () => update({ mesh: !state.mesh }) }],
  ['Inspector or cache', { 'C': () => update({ cacheShown: !state.cacheShown }) }],
  ['This list', { '?': () => sheet.showModal() }],
];

/** @type {Record<string, string>} */
const KEY_NAMES = { 'ArrowUp': '↑', 'ArrowDown': '↓', 'Escape': 'Esc', '=': '+' };

/** @param {KeyboardEvent} event */
function nameOf({ key, shiftKey }) {
  if (/^[a-z]$/i.test(key)) return (shiftKey ? 'Shift+' : '') + key.toUpperCase();
  return KEY_NAMES[key] ?? key;
}

/** @param {KeyboardEvent} event */
function belongsElsewhere(event) {
  // Many layouts need AltGr for the brackets, and Windows reports it as Ctrl with Alt.
  const chord = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState('AltGraph');
  const takesArrows = event.target instanceof Element && event.target.matches('select, canvas, #problem-list');
  return event.defaultPrevented || chord || sheet.open || event.target === search ||
    (takesArrows && event.key.startsWith('Arrow'));
}

export function startKeys() {
  const actions = new Map(BINDINGS.flatMap(([, keys]) => Object.entries(keys)));
  document.addEventListener('keydown', (event) => {
    const action = actions.get(nameOf(event));
    if (!action || belongsElsewhere(event)) return;
    event.preventDefault();
    action();
  });
  byId('help').addEventListener('click', () => sheet.showModal());
  byId('key-list').append(...BINDINGS.flatMap(([purpose, keys]) => [
    element('dt', '', ...Object.keys(keys).map((key) => element('kbd', '', key))), element('dd', '', purpose)]));
}

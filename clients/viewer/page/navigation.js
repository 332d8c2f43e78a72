// Going to an atlas, a page or a sprite.

/** @import {Atlas, Sprite} from './types.js' */
import { call, serial } from './api.js';
import { fitPage, frame, reveal } from './camera.js';
import { loadSheet } from './sheets.js';
import { findAtlas, movedIn, state, update, watch } from './store.js';

/** @type {((box: number[]) => void) | null} what the camera does once the selected sprite's page is shown */
let arrival = null;

/**
 * @param {Atlas | undefined} atlas
 * @param {number} page
 */
export function showPage(atlas, page) {
  if (atlas !== state.atlas || page !== state.page) update({ atlas, page, selected: null, outlined: null });
}

/**
 * @param {Pick<Sprite, 'atlas' | 'name' | 'page'> | null} sprite
 * @param {boolean} follow whether to bring it into sight
 */
export function select(sprite, follow = true) {
  arrival = sprite && follow ? reveal : null;
  if (!sprite) return update({ selected: null, outlined: null });
  const { atlas, name, page } = sprite;
  update({ atlas: findAtlas(atlas), page, selected: { atlas, name } });
}

export function frameSelection() {
  arrival = frame;
  arrive();
}

/**
 * @param {number} index
 * @param {number} length
 */
const wrapped = (index, length) => (index + length) % length;

/** @param {number} by */
export function stepPage(by) {
  if (state.atlas?.page_list.length) showPage(state.atlas, wrapped(state.page + by, state.atlas.page_list.length));
}

/** @param {number} by */
export function stepAtlas(by) {
  const { atlas, atlases } = state;
  if (atlas) showPage(atlases[wrapped(atlases.indexOf(atlas) + by, atlases.length)], 0);
}

export function movedSprites() {
  return state.atlases.filter(({ name }) => movedIn(name).size > 0).flatMap(
    ({ name }) => (state.sprites.get(name) ?? []).filter((sprite) => movedIn(name).has(sprite.name)));
}

/** @param {Pick<Sprite, 'atlas' | 'name'>} sprite */
export const isSelected = ({ atlas, name }) => name === state.selected?.name && atlas === state.selected.atlas;

export function selectNextMoved() {
  const moved = movedSprites();
  if (moved.length > 0) select(moved[wrapped(moved.findIndex(isSelected) + 1, moved.length)]);
}

function arrive() {
  const { outlined, sheet } = state;
  if (!outlined || !isSelected(outlined) || sheet?.atlas !== outlined.atlas || sheet.number !== outlined.page) return;
  arrival?.(outlined.bounds);
  arrival = null;
}

const followPage = serial(async () => {
  const { atlas, page, sheet: before } = state;
  if (!atlas?.page_list[page]) return update({ sheet: null });
  const sheet = await loadSheet(atlas, page).catch((error) => {
    if (atlas !== state.atlas || page !== state.page) return null;
    if (before?.atlas !== atlas.name || before.number !== page) update({ sheet: null });
    throw error;
  });
  if (!sheet || atlas !== state.atlas || page !== state.page) return;
  update({ sheet });
  if (state.camera.fitted || before?.atlas !== sheet.atlas || (before.number !== page && !arrival)) fitPage();
  arrive();
});

const followSelection = serial(async () => {
  const { selected } = state;
  if (!selected) return;
  const outlined = await call('outline', { atlas: selected.atlas, sprite: selected.name });
  if (selected !== state.selected) return;
  update({ outlined });
  arrive();
});

export function startNavigation() {
  watch(['atlases', 'atlas', 'page'], followPage);
  watch(['atlases', 'selected'], followSelection);
}

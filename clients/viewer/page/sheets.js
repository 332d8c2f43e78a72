// Loads pages. Only the last few are kept, since each takes up to 16 MiB at the default size.

/** @import {Atlas, Page, Sheet} from './types.js' */
import { call, fetchImage } from './api.js';

const SHEETS_KEPT = 4;

/** @type {Map<Page, Promise<Sheet>>} least recently used first */
const kept = new Map();

/**
 * Puts an entry last in a map, and drops the first where that makes too many.
 * @template Key, Value
 * @param {Map<Key, Value>} map
 * @param {Key} key
 * @param {Value} value
 * @param {number} limit
 */
export function keepRecent(map, key, value, limit) {
  map.delete(key);
  map.set(key, value);
  const [oldest] = map.keys();
  if (map.size > limit) map.delete(oldest);
}

/**
 * @param {Atlas} atlas
 * @param {number} number
 * @returns {Promise<Sheet>}
 */
async function fetchSheet(atlas, number) {
  const [image, { sprites }] = await Promise.all([
    fetchImage(atlas.page_list[number]),
    call('sprites', { atlas: atlas.name, page: number, meshes: true }),
  ]);
  return { atlas: atlas.name, number, image, sprites: new Map(sprites.map((sprite) => [sprite.name, sprite])) };
}

/**
 * @param {Atlas} atlas
 * @param {number} number
 */
export function loadSheet(atlas, number) {
  const page = atlas.page_list[number];
  const sheet = kept.get(page) ?? fetchSheet(atlas, number);
  keepRecent(kept, page, sheet, SHEETS_KEPT);
  sheet.catch(() => kept.delete(page));
  return sheet;
}

// Loads pages. Only the last few are kept, since each takes up to 16 MiB at the default size.

/** @import {Atlas, Page, Sheet} from './types.js' */
import { call, fetchImage } from './api.js';

const SHEETS_KEPT = 4;

/** @type {Map<Page, Promise<Sheet>>} least recently used first */
const kept = new Map();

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
  kept.delete(page);
  kept.set(page, sheet);
  if (kept.size > SHEETS_KEPT) kept.delete([...kept.keys()][0]);
  sheet.catch(() => kept.delete(page));
  return sheet;
}

// Small pictures for the list's rows, cut from the pages as the rows come into view.

/** @import {Sprite} from './types.js' */
import { serial } from './api.js';
import { contextOf, newCanvas } from './dom.js';
import { drawUpright } from './mesh.js';
import { loadSheet } from './sheets.js';
import { findAtlas } from './store.js';

const SIDE = Math.round(36 * devicePixelRatio);
const THUMBNAILS_KEPT = 2000;
// Rows that only pass by in a scroll are gone again before a page is decoded for them.
const SETTLE_MS = 60;

/** @type {Map<Sprite, HTMLCanvasElement>} oldest first */
const drawn = new Map();
/** @type {Map<Sprite, HTMLCanvasElement>} */
const waiting = new Map();
let timer = 0;

const drawWaiting = serial(async () => {
  for (const [first, { isConnected }] of waiting) {
    const atlas = findAtlas(first.atlas);
    // The stage reports a page that cannot be loaded; its rows just stay without pictures.
    const sheet = isConnected && atlas?.page_list[first.page] && await loadSheet(atlas, first.page).catch(() => null);
    for (const [sprite, canvas] of sheet ? waiting : []) {
      const mesh = sheet && sprite.atlas === sheet.atlas && sheet.sprites.get(sprite.name);
      if (!mesh || !canvas.isConnected) continue;
      drawUpright(contextOf(canvas), sheet.image, mesh, 2);
      waiting.delete(sprite);
      drawn.set(sprite, canvas);
    }
    waiting.delete(first);
  }
  for (const sprite of drawn.keys()) {
    if (drawn.size > THUMBNAILS_KEPT) drawn.delete(sprite);
  }
});

/**
 * A canvas that shows the sprite, or soon will if it is put in the document.
 * @param {Sprite} sprite
 */
export function thumbnail(sprite) {
  const known = drawn.get(sprite) ?? waiting.get(sprite);
  if (known) return known;
  const canvas = newCanvas(SIDE, SIDE);
  waiting.set(sprite, canvas);
  clearTimeout(timer);
  timer = setTimeout(drawWaiting, SETTLE_MS);
  return canvas;
}

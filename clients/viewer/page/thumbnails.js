// Small pictures for the list's rows, cut from the pages as the rows come into view.

/** @import {Sprite} from './types.js' */
import { serial } from './api.js';
import { contextOf, newCanvas } from './dom.js';
import { drawUpright } from './mesh.js';
import { keepRecent, loadSheet } from './sheets.js';
import { findAtlas } from './store.js';

const SIDE = Math.round(36 * devicePixelRatio);
const THUMBNAILS_KEPT = 1000;
// Rows that only pass by in a scroll are gone again before a page is decoded for them.
const SETTLE_MS = 60;

/**
 * By atlas and name, least recently used first. After a pack, each shows its old picture until the new one is drawn.
 * @type {Map<string, {canvas: HTMLCanvasElement, wanted: Sprite, drawn: Sprite | undefined}>}
 */
const kept = new Map();
let timer = 0;

const outdated = () => [...kept.values()].filter(({ canvas, wanted, drawn }) => canvas.isConnected && wanted !== drawn);

const drawOutdated = serial(async () => {
  for (let first; (first = outdated()[0]);) {
    const { atlas: name, page } = first.wanted, atlas = findAtlas(name);
    const batch = outdated().filter(({ wanted }) => wanted.atlas === name && wanted.page === page)
      .map((entry) => ({ entry, sprite: entry.wanted }));
    // The stage reports a page that cannot be loaded; its rows just go without pictures.
    const sheet = atlas?.page_list[page] && await loadSheet(atlas, page).catch(() => undefined);
    for (const { entry, sprite } of batch) {
      const mesh = sheet?.sprites.get(sprite.name);
      contextOf(entry.canvas).reset();
      if (sheet && mesh) drawUpright(contextOf(entry.canvas), sheet.image, mesh, 2);
      entry.drawn = sprite;
    }
  }
});

/**
 * A canvas that shows the sprite, or soon will if it is put in the document.
 * @param {Sprite} sprite
 */
export function thumbnail(sprite) {
  const key = `${sprite.atlas}\0${sprite.name}`;
  const entry = kept.get(key) ?? { canvas: newCanvas(SIDE, SIDE), wanted: sprite, drawn: undefined };
  entry.wanted = sprite;
  keepRecent(kept, key, entry, THUMBNAILS_KEPT);
  clearTimeout(timer);
  timer = setTimeout(drawOutdated, SETTLE_MS);
  return entry.canvas;
}

// All that the window shows. Panels read `state`, and hear through `watch` of the parts that `update` replaces.

/** @import {Atlas, Outcome, OutlinedSprite, Progress, Report, Sheet, Sprite} from './types.js' */

export const state = {
  project: '',
  link: /** @type {'connecting' | 'connected' | 'watching' | 'no-daemon' | 'no-viewer'} */ ('connecting'),
  linkProblem: '',
  policy: '',
  policies: /** @type {string[]} */ ([]),
  progress: /** @type {Progress | null} */ (null),
  cancelled: false,
  report: /** @type {Report | null} */ (null),
  /** Why the last request failed. */
  failure: '',

  atlases: /** @type {Atlas[]} */ ([]),
  /** By atlas, each list in the order that a person would sort it. */
  sprites: /** @type {Map<string, Sprite[]>} */ (new Map()),
  /** Why each atlas was last dirty, with those that have never packed well. */
  outcomes: /** @type {Outcome[]} */ ([]),
  /** By atlas, the sprites that its last patch changed or moved. */
  moved: /** @type {Map<string, Set<string>>} */ (new Map()),

  /** The page that was asked for; `sheet` follows once it has loaded. */
  atlas: /** @type {Atlas | undefined} */ (undefined),
  page: 0,
  sheet: /** @type {Sheet | null} */ (null),
  /** The sprite that was asked for; `outlined` follows likewise. */
  selected: /** @type {{atlas: string, name: string} | null} */ (null),
  outlined: /** @type {OutlinedSprite | null} */ (null),
  /** The texel under the pointer, and the sprite there. */
  pointer: /** @type {number[] | null} */ (null),
  hovered: '',

  /** The page's corner on the stage, and a texel's size, in device pixels. */
  camera: { x: 0, y: 0, zoom: 1, fitted: true },
  alpha: false,
  mesh: false,
  cacheShown: false,
};

/** @typedef {typeof state} State */

/** @type {{keys: (keyof State)[], react: () => void}[]} */
const watchers = [];

/**
 * Calls `react` now, and after each change to one of the keys.
 * @param {(keyof State)[]} keys
 * @param {() => void} react
 */
export function watch(keys, react) {
  watchers.push({ keys, react });
  react();
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const changed = /** @type {(keyof State)[]} */ (Object.keys(changes)).filter((key) => changes[key] !== state[key]);
  Object.assign(state, changes);
  for (const { keys, react } of watchers) {
    if (keys.some((key) => changed.includes(key))) react();
  }
}

/** @param {string} name */
export const findAtlas = (name) => state.atlases.find((atlas) => atlas.name === name);

/** @param {string} atlas */
export const movedIn = (atlas) => state.moved.get(atlas) ?? new Set();

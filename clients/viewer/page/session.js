// Keeps the store in step with the daemon: its events come in, and packs go out.

/** @import {Atlas, Progress, Report, Sprite} from './types.js' */
import { call, serial, showFailure } from './api.js';
import { state, update } from './store.js';

/**
 * The `state` event. `revision` counts the packs that have ended, and `policy` is null until one is chosen.
 * @typedef {{project: string, lost: string | null, watching: boolean, policy: string | null, revision: number,
 *            report: Report | null, cancelled?: boolean, progress: Progress | null}} BridgeState
 */

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** @type {EventSource | null} */
let events = null;
let revision = 0;
/** @type {string | null} */
let chosenPolicy = null;
let lastPolicy = '';
/** @type {Set<string>} the atlases that no pack has touched since they were loaded */
const current = new Set();

/**
 * @param {'pack' | 'repack'} method
 * @param {string} [policy]
 */
export function pack(method, policy) {
  if (state.progress && policy === undefined) return;
  update({ failure: '' });
  call(method, { policy }).catch(showFailure);
}

export function cancel() {
  if (state.progress) call('cancel', { job: state.progress.job }).catch(showFailure);
}

/** @param {Atlas} atlas */
const pageHashes = (atlas) => atlas.page_list.map((page) => page.hash).join();

/**
 * An atlas with its sprites: the objects at hand if they still hold, so that nothing made from them is made again.
 * @param {Atlas} atlas
 * @param {Set<string>} untouched
 * @returns {Promise<[Atlas, Sprite[]]>}
 */
async function withSprites(atlas, untouched) {
  const before = state.atlases.find(({ name }) => name === atlas.name), known = state.sprites.get(atlas.name);
  if (before && known && untouched.has(atlas.name) && pageHashes(before) === pageHashes(atlas)) return [before, known];
  const { sprites } = await call('sprites', { atlas: atlas.name });
  for (const sprite of sprites) sprite.atlas = atlas.name;
  return [atlas, sprites.sort((a, b) => byName(a.name, b.name))];
}

/**
 * Shows new atlases, staying with the selected sprite wherever it went, or else on the same page.
 * @param {[Atlas, Sprite[]][]} loaded
 */
function show(loaded) {
  const atlases = loaded.map(([atlas]) => atlas);
  const sprites = new Map(loaded.map(([atlas, list]) => [atlas.name, list]));
  const candidates = [sprites.get(state.selected?.atlas ?? '') ?? [], ...sprites.values()];
  const selected = (state.selected && candidates.flat().find(({ name }) => name === state.selected?.name)) ?? null;
  const atlas = atlases.find(({ name }) => name === (selected?.atlas ?? state.atlas?.name)) ?? atlases[0];
  const page = selected?.page ?? Math.max(Math.min(state.page, (atlas?.page_list.length ?? 0) - 1), 0);
  update({ atlases, sprites, atlas, page, selected, outlined: selected && state.outlined, failure: '' });
}

const reload = serial(async () => {
  const untouched = new Set(current), started = revision;
  const [{ atlases }, { policies, selected }] = await Promise.all([call('atlases'), call('policies')]);
  lastPolicy = selected;
  update({ outcomes: atlases, policies: [...new Set([...policies, selected])], policy: chosenPolicy ?? lastPolicy });
  const loaded = [];
  for (const atlas of atlases.filter(({ page_list: pages }) => pages.length > 0)) {
    loaded.push(await withSprites(atlas, untouched));
  }
  show(loaded);
  if (revision === started) for (const [{ name }] of loaded) current.add(name);
});

/**
 * An atlas keeps its marks until a pack changes it again.
 * @param {Report | null} report
 * @param {boolean} missedSome
 */
function takeReport(report, missedSome) {
  const moved = new Map(missedSome ? [] : state.moved);
  if (missedSome) current.clear();
  for (const atlas of report?.atlases ?? []) {
    if (atlas.state !== 'cached') current.delete(atlas.name);
    if (atlas.state === 'packed' || atlas.state === 'patched') {
      moved.set(atlas.name, new Set(atlas.state === 'patched' ? atlas.moved : []));
    }
  }
  update({ report, moved });
}

/** @param {BridgeState} bridge */
function takeState(bridge) {
  chosenPolicy = bridge.policy;
  const link = bridge.lost !== null ? 'no-daemon' : bridge.watching ? 'watching' : 'connected';
  update({ project: bridge.project, link, linkProblem: bridge.lost ?? '', progress: bridge.progress,
    cancelled: bridge.cancelled ?? false, policy: chosenPolicy ?? lastPolicy });
  if (bridge.revision === revision) return;
  takeReport(bridge.report, bridge.cancelled || bridge.revision !== revision + 1);
  revision = bridge.revision;
  reload();
}

// A browser gives one server six connections, so windows out of sight let go of theirs.
function listenWhileVisible() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource('events');
  events.addEventListener('state', (event) => takeState(JSON.parse(event.data)));
  events.addEventListener('progress', (event) => update({ progress: JSON.parse(event.data) }));
  events.addEventListener('error', () => update({ link: 'no-viewer', progress: null }));
}

export function startSession() {
  document.addEventListener('visibilitychange', listenWhileVisible);
  listenWhileVisible();
}

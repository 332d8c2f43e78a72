// The toolbar's buttons and menus.

import { fitPage, zoomStep, zoomTo } from './camera.js';
import { byId } from './dom.js';
import { percent, splitPath } from './format.js';
import { showPage } from './navigation.js';
import { pack } from './session.js';
import { findAtlas, state, update, watch } from './store.js';

/** @param {string} id */
const menu = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/**
 * @param {string} id
 * @param {string[][]} choices each a label and a value
 * @param {string} chosen
 */
function fillMenu(id, choices, chosen) {
  // Replacing the options of an open menu would close it.
  const present = [...menu(id).options].map((option) => [option.textContent, option.value]);
  if (JSON.stringify(present) !== JSON.stringify(choices)) {
    menu(id).replaceChildren(...choices.map(([label, value]) => new Option(label, value)));
  }
  menu(id).value = chosen;
  menu(id).disabled = choices.length === 0;
}

function showMenus() {
  const pages = state.atlas?.page_list ?? [];
  fillMenu('atlas', state.atlases.map(({ name }) => [name, name]), state.atlas?.name ?? '');
  fillMenu('page', pages.map((_, index) => [`${index + 1} of ${pages.length}`, `${index}`]), `${state.page}`);
  const policies = new Set([...state.policies, state.policy].filter(Boolean));
  fillMenu('policy', [...policies].map((policy) => [splitPath(policy)[1], policy]), state.policy);
}

function showSwitches() {
  byId('colour').ariaPressed = String(!state.alpha);
  byId('alpha').ariaPressed = String(state.alpha);
  byId('mesh').ariaPressed = String(state.mesh);
  byId('zoom').textContent = percent(state.camera.zoom);
}

function showProject() {
  const name = splitPath(state.project)[1];
  byId('project').textContent = name || 'atlasd';
  document.title = name ? `${name} – atlasd` : 'atlasd';
}

export function startToolbar() {
  const clicks = {
    'pack': () => pack('pack'),
    'repack': () => pack('repack'),
    'colour': () => update({ alpha: false }),
    'alpha': () => update({ alpha: true }),
    'mesh': () => update({ mesh: !state.mesh }),
    'zoom-out': () => zoomStep(-1),
    'zoom': () => zoomTo(1),
    'zoom-in': () => zoomStep(1),
    'fit': fitPage,
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener('click', action);
  menu('atlas').addEventListener('change', () => showPage(findAtlas(menu('atlas').value), 0));
  menu('page').addEventListener('change', () => showPage(state.atlas, Number(menu('page').value)));
  menu('policy').addEventListener('change', () => pack('pack', menu('policy').value));
  watch(['atlases', 'atlas', 'page', 'policies', 'policy'], showMenus);
  watch(['alpha', 'mesh', 'camera'], showSwitches);
  watch(['project'], showProject);
}

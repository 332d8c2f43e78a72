// What is going on: progress, the status bar, the notices on the stage, and the list of problems.

/** @import {Note, Report} from './types.js' */
import { byId, element } from './dom.js';
import { count, counted } from './format.js';
import { movedSprites, selectNextMoved } from './navigation.js';
import { cancel } from './session.js';
import { state, watch } from './store.js';

const LINKS = {
  'connecting': 'Connecting',
  'connected': 'Connected',
  'watching': 'Watching files',
  'no-daemon': 'Reconnecting',
  'no-viewer': 'Disconnected',
};

/** @param {Report} report */
function summary({ atlases, errors, skipped, untagged, work }) {
  if (skipped) return skipped;
  const changed = atlases.filter((atlas) => ['packed', 'patched'].includes(atlas.state)).length;
  return [
    errors.length > 0 && counted(errors.length, 'error'),
    changed > 0 ? `Packed ${counted(changed, 'atlas', 'atlases')}` : errors.length === 0 && 'Up to date',
    work?.decoded && `${counted(work.decoded, 'image')} read`,
    work?.pages_written && `${counted(work.pages_written, 'page')} written`,
    untagged && `${counted(untagged, 'image')} left out for having no tag`,
  ].filter(Boolean).join(' · ');
}

function showActivity() {
  const { progress, report } = state;
  byId('progress').hidden = byId('cancel').hidden = !progress;
  byId('pack').ariaDisabled = byId('repack').ariaDisabled = String(Boolean(progress));
  if (!progress) {
    byId('activity').textContent = state.cancelled ? 'Cancelled' : report ? summary(report) : '';
    return;
  }
  const { stage, done, total } = progress, share = total > 0 ? 100 * done / total : 0;
  byId('progress').ariaValueNow = share.toFixed();
  byId('progress-done').style.width = `${share}%`;
  const steps = total > 1 ? ` ${count(done)} of ${count(total)}` : '…';
  byId('activity').textContent = stage.charAt(0).toUpperCase() + stage.slice(1) + steps;
}

function noticeText() {
  if (state.link === 'no-viewer') return 'atlasctl view has ended. Run it again for a new window.';
  if (state.link === 'no-daemon') return `Waiting for the daemon: ${state.linkProblem}`;
  if (state.atlas?.page_list.length) return '';
  if (state.progress || state.link === 'connecting') return 'Packing…';
  if (!state.report) return 'Nothing is packed yet. Press Pack.';
  if (state.report.errors.length > 0) return 'Nothing to show until the errors below are mended.';
  if (state.report.atlases.length > 0) return '';
  return state.report.skipped ?? 'No sprites yet. Save some images in the project’s folder.';
}

function showLink() {
  byId('link').textContent = LINKS[state.link];
  byId('link').className = state.link;
  const text = noticeText();
  if (byId('notice').textContent !== text) byId('notice').textContent = text;
  byId('notice').hidden = !text;
}

/**
 * @param {string} kind
 * @param {Omit<Note, 'code'>} note
 */
function problem(kind, { path, line, message }) {
  return element('li', kind, path ? element('strong', '', line ? `${path}:${line}` : path) : '', message);
}

function showProblems() {
  const errors = [...(state.failure ? [{ message: state.failure }] : []), ...state.report?.errors ?? []];
  const warnings = state.report?.warnings ?? [];
  byId('problems').hidden = errors.length + warnings.length === 0;
  byId('problem-count').textContent = [errors.length && counted(errors.length, 'error'),
    warnings.length && counted(warnings.length, 'warning')].filter(Boolean).join(', ');
  byId('problem-list').replaceChildren(
    ...errors.map((note) => problem('error', note)), ...warnings.map((note) => problem('warning', note)));
}

function showMoved() {
  const { length } = movedSprites();
  byId('moved').hidden = length === 0;
  byId('moved').textContent = `${counted(length, 'sprite')} changed or moved`;
}

function showPointer() {
  byId('pointer').textContent = [state.hovered, state.pointer?.join(', ')].filter(Boolean).join(' · ');
}

export function startStatus() {
  byId('cancel').addEventListener('click', cancel);
  byId('moved').addEventListener('click', selectNextMoved);
  watch(['progress', 'report', 'cancelled'], showActivity);
  watch(['link', 'linkProblem', 'atlas', 'progress', 'report'], showLink);
  watch(['report', 'failure'], showProblems);
  watch(['moved', 'sprites'], showMoved);
  watch(['pointer', 'hovered'], showPointer);
}

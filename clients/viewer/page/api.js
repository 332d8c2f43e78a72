// Requests to atlasctl, which passes them on to the daemon. Addresses are relative, so each carries the token.

/** @import {Page, Results} from './types.js' */
import { update } from './store.js';

export class RequestError extends Error {
  /** @param {{code: string, message: string, path?: string}} note */
  constructor({ code, message, path }) {
    super(path ? `${path}: ${message}` : message);
    this.code = code;
  }
}

/**
 * @param {string} address
 * @param {RequestInit} [options]
 */
async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new RequestError({ code: 'no_daemon', message: 'atlasctl view is out of reach' });
  });
  if (!response.ok) throw new RequestError({ code: 'http', message: await response.text() });
  return response;
}

/**
 * @template {keyof Results} Method
 * @param {Method} method
 * @param {object} params
 * @returns {Promise<Results[Method]>}
 */
export async function call(method, params = {}) {
  const response = await request(`call/${method}`, { method: 'POST', body: JSON.stringify(params) });
  const { result, error } = await response.json();
  if (error) throw new RequestError(error);
  return result;
}

/** @param {Page} page */
export async function fetchImage(page) {
  const response = await request(`page/${page.hash}`);
  return createImageBitmap(await response.blob(), { colorSpaceConversion: 'none' });
}

/**
 * Shows a failed request. The status bar already tells of a lost daemon, and a cancel is no failure.
 * @param {unknown} error
 */
export function showFailure(error) {
  if (error instanceof RequestError && ['no_daemon', 'cancelled'].includes(error.code)) return;
  update({ failure: error instanceof Error ? error.message : String(error) });
}

/**
 * Makes a task that never runs beside itself. Calls made during a run share one more run after it.
 * @param {() => Promise<void>} task
 */
export function serial(task) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch(showFailure);
    }
    running = false;
  };
}

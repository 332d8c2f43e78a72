// Builds elements. Strings only ever become text nodes, so no name can turn into markup.

/** @typedef {Node | string} Child */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...Child} children
 */
export function button(className, action, ...children) {
  const made = element('button', className, ...children);
  made.addEventListener('click', action);
  return made;
}

/**
 * A table of labels and values, less the rows that have no value.
 * @param {Record<string, Child | false | undefined>} rows
 */
export function facts(rows) {
  return element('dl', 'facts', ...Object.entries(rows).flatMap(
    ([label, value]) => value ? [element('dt', '', label), element('dd', '', value)] : []));
}

/** @param {...Child} children two, set to the left and the right */
export const spread = (...children) => element('span', 'spread', ...children);

/** @param {number} share from 0 to 1 */
export function meter(share) {
  const filled = element('span', '');
  filled.style.width = `${share * 100}%`;
  return element('span', 'meter', filled);
}

/**
 * Replaces a panel's contents, keeping the keyboard on the button at the same place.
 * @param {HTMLElement} panel
 * @param {...Child} children
 */
export function refill(panel, ...children) {
  const focused = [...panel.querySelectorAll('button')].findIndex((each) => each === document.activeElement);
  panel.replaceChildren(...children);
  panel.querySelectorAll('button')[focused]?.focus();
}

/** @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));

/**
 * @param {number} width
 * @param {number} height
 */
export const newCanvas = (width, height) => Object.assign(element('canvas', ''), { width, height });

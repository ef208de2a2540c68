// Functions that the harness runs in a page. Each is sent on its own, so they share nothing.
/* global CSS, document, getComputedStyle, location, top, window */

/**
 * Describes the first of a step's elements in the terms by which page.js finds it again.
 * It gives nothing for an element in a frame, since page.js is not always loaded there.
 * @param {Element[]} elements
 */
function describe([element]) {
  if (!element || window !== top) return null;
  /** @param {Element} e */
  const textOf = (e) => (e.textContent ?? '').replace(/\s+/g, ' ').trim();
  /** @param {Element} e */
  const idOf = (e) => (e.id && !/\d/.test(e.id) ? `#${CSS.escape(e.id)}` : '');

  /** @param {Element} e */
  function target(e) {
    const classes = [...e.classList].map((name) => `.${CSS.escape(name)}`);
    const attributes = ['type', 'name', 'placeholder', 'title', 'aria-label', 'data-testid']
      .filter((name) => e.hasAttribute(name))
      .map((name) => `[${name}=${JSON.stringify(e.getAttribute(name))}]`);
    let scope = e.parentElement;
    while (scope && !idOf(scope)) scope = scope.parentElement;
    const css = `${scope ? `${idOf(scope)} ` : ''}${[idOf(e), ...classes, ...attributes].join('') || '*'}`;
    const text = textOf(e).length <= 80 ? textOf(e) : '';
    const twins = [...document.querySelectorAll(css)]
      .filter((other) => other !== e && other.localName === e.localName && (!text || textOf(other) === text));
    let row = e;
    while (twins.length && row.parentElement && !twins.some((twin) => row.parentElement?.contains(twin))) {
      row = row.parentElement;
    }
    const within = row !== e && textOf(row).length <= 200 ? textOf(row) : '';
    return { path: location.pathname, tag: e.localName, css, text, within };
  }

  const lineage = [];
  for (let e = /** @type {Element | null} */ (element); e && e !== document.body; e = e.parentElement) {
    lineage.push(target(e));
  }
  let neighbour;
  for (let e = element.parentElement; e && !neighbour; e = e.parentElement) {
    neighbour = [...e.querySelectorAll('button, a, [role=button], [role=menuitem], [role=tab]')]
      .find((c) => !c.contains(element) && !element.contains(c) && c.checkVisibility());
  }
  return {
    lineage,
    neighbour: neighbour && target(neighbour),
    hasLikeSibling: element.nextElementSibling?.localName === element.localName,
    text: textOf(element).slice(0, 2000),
  };
}

/**
 * Lists each visible text and control with its size, font and colours. The list is sorted, so that reordering does not
 * change it, and has no digits, since pages show ports and times.
 */
function look() {
  for (const animation of document.getAnimations()) {
    if (animation.effect?.getComputedTiming().endTime !== Infinity) animation.finish();
  }
  const lines = [];
  for (const e of document.body.querySelectorAll('*')) {
    const own = [...e.childNodes].map((n) => (n.nodeName === '#text' ? n.textContent : '')).join('').trim();
    if (!(own || e.matches('input, select, textarea, button, img')) || !e.checkVisibility()) continue;
    const { color, backgroundColor, font } = getComputedStyle(e);
    const size = /\d/.test(own) ? [] : [e.clientWidth, e.clientHeight];
    lines.push([own.replace(/\d+/g, ''), color, backgroundColor, font, ...size].join(' '));
  }
  return lines.sort().join('\n');
}

module.exports = { describe, look };

// Runs in the page, and says of the elements that a Playwright locator finds what runner.Hit holds.
module.exports = (/** @type {Element[]} */ elements) => elements.map((el) => {
  const { x, y, width, height } = el.getBoundingClientRect();
  const { visibility, display } = getComputedStyle(el);
  const top = elements.length === 1 && /** @type {Document} */ (el.getRootNode()).elementFromPoint(x + width / 2, y + height / 2);
  return {
    index: /** @type {any} */ (window)[Symbol.for('darn.screen')]?.numbers.get(el) ?? -1,
    visible: visibility === 'visible' && (display === 'contents' || (width > 0 && height > 0 && el.checkVisibility())),
    clear: Boolean(top) && el.contains(top || null) && !el.closest(':disabled,[aria-disabled=true]'),
  };
});

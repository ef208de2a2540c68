// Runs in every document before its own scripts, and tells darn what gets into a password field, by whatever means.
(() => {
  /** @type {WeakMap<Element, string>} what each password field held last; it stays one when the page shows its text */
  const held = new WeakMap();
  /** @param {Event} event */
  function tell(event) {
    const field = event.composedPath()[0];
    if (!(field instanceof HTMLInputElement)) return;
    const dotted = /^(disc|circle|square)$/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'));
    if (!held.has(field) && field.type !== 'password' && !dotted && !/password|one-time-code/.test(field.autocomplete)) return;
    const before = held.get(field) ?? '';
    held.set(field, field.value);
    if (!field.value || field.value === before) return;
    const keystroke = event instanceof InputEvent && [...event.data ?? ''].length === 1;
    const told = /** @type {any} */ (window).__darnPassword?.(JSON.stringify({ text: field.value, earlier: keystroke ? before : '' }));
    told?.catch(() => {}); // the page is closing
  }
  for (const type of ['focusin', 'input', 'change']) addEventListener(type, tell, true);
})();

// The proxy adds this script to every page of every variant, the base included. It changes elements as they appear.
(() => {
  /** @typedef {{ path: string, tag: string, css: string, text?: string, within?: string }} Target */
  /** @typedef {{ kind: string, target: Target, other?: Target, from?: string, to?: string, role?: string }} Change */

  /** @type {Change[]} */
  const changes = JSON.parse(new TextDecoder().decode(Uint8Array.from(atob('CHANGES'), (c) => c.charCodeAt(0))));
  if (!changes.length) return;

  /** @type {WeakMap<Element, { tag: string, applied: Set<Change> }>} */
  const states = new WeakMap();
  /** @param {Element} element */
  function stateOf(element) {
    const state = states.get(element) ?? { tag: element.localName, applied: new Set() };
    states.set(element, state);
    return state;
  }

  /** @param {Element} element */
  const textOf = (element) => (element.textContent ?? '').replace(/\s+/g, ' ').trim();
  /** @type {(element: Element | null, text: string) => boolean} */
  const isWithin = (element, text) => !!element && (textOf(element) === text || isWithin(element.parentElement, text));

  /** @param {Target} target */
  function find({ path, tag, css, text, within }) {
    if (path !== location.pathname) return [];
    return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(css)]).filter((element) =>
      (states.get(element)?.tag ?? element.localName) === tag &&
      (!text || textOf(element) === text) && (!within || isWithin(element, within)));
  }

  const POINTER = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];
  let forwarding = false;

  /**
   * Keeps a user's events from the element's handlers, and sends its clicks to another element if there is one.
   * @param {HTMLElement} element
   * @param {() => HTMLElement | undefined} [other]
   */
  function divert(element, other) {
    const isField = element.matches('select, textarea, input:not([type=button], [type=submit])');
    const types = isField && !other ? ['input', 'change', 'keyup'] : POINTER;
    for (const type of types) {
      element.addEventListener(type, (event) => {
        if (forwarding) return;
        event.stopImmediatePropagation();
        if (type !== 'click') return;
        event.preventDefault();
        const receiver = other?.();
        // An element ignores a second click while the first is being dispatched.
        if (receiver) setTimeout(() => press(receiver));
      }, true);
    }
  }

  /** @param {HTMLElement} element */
  function press(element) {
    forwarding = true;
    for (const type of POINTER) element.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true }));
    forwarding = false;
  }

  /**
   * Puts an element with another tag in an element's place. It has the same content, styles and response to a click.
   * @param {HTMLElement} element
   * @param {string} tag
   */
  function retag(element, tag) {
    const computed = getComputedStyle(element);
    const styles = [...computed].map((name) => [name, computed.getPropertyValue(name)]);
    const form = element instanceof HTMLButtonElement && element.type === 'submit' ? element.form : null;
    const next = document.createElement(tag);
    for (const { name, value } of element.attributes) next.setAttribute(name, value);
    next.append(...element.childNodes);
    element.replaceWith(next);
    states.set(next, stateOf(element));
    for (const [name, value] of styles) {
      if (/(width|height|size|origin)$/.test(name) && !/^(font|border)/.test(name)) continue;
      if (getComputedStyle(next).getPropertyValue(name) !== value) next.style.setProperty(name, value);
    }
    next.addEventListener('click', () => {
      element.click();
      form?.requestSubmit();
    });
    return next;
  }

  /** @type {Record<string, (element: HTMLElement, change: Change) => void>} */
  const KINDS = {
    wrapper(element) {
      const wrapper = document.createElement(getComputedStyle(element).display.startsWith('inline') ? 'span' : 'div');
      wrapper.style.display = 'contents';
      element.replaceWith(wrapper);
      wrapper.append(element);
    },
    tag(element, { to = 'div', role }) {
      const next = retag(element, to);
      if (role && !next.role) next.role = role;
      if (role === 'heading') next.ariaLevel = element.localName.slice(1);
    },
    order(element) {
      if (element.nextElementSibling) element.before(element.nextElementSibling);
    },
    dead: (element) => divert(element),
    swapped(element, { target, other = target }) {
      divert(element, () => find(other)[0]);
      const partner = find(other)[0];
      if (partner) divert(partner, () => find(target)[0]);
    },
    missing: (element) => element.remove(),
    duplicated(element) {
      const copy = /** @type {HTMLElement} */ (element.cloneNode(true));
      states.set(copy, stateOf(element));
      copy.addEventListener('click', (event) => {
        event.preventDefault();
        event.stopPropagation();
        element.click();
      });
      element.after(copy);
    },
    disabled(element) {
      if ('disabled' in element) element.disabled = true;
      else element.ariaDisabled = 'true';
      divert(element);
    },
    value(element, change) {
      const { from = '', to = '' } = change;
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        if (node.nodeValue?.includes(from)) node.nodeValue = node.nodeValue.replaceAll(from, to);
      }
      // The app may write the text again.
      stateOf(element).applied.delete(change);
    },
    role(element) {
      const plain = element.hasAttribute('role') && element.matches('div, span') ? element : retag(element, 'div');
      plain.removeAttribute('role');
    },
  };

  const observer = new MutationObserver(apply);
  function apply() {
    for (const change of changes) {
      for (const element of find(change.target)) {
        const { applied } = stateOf(element);
        if (applied.has(change)) continue;
        applied.add(change);
        KINDS[change.kind](element, change);
      }
    }
    observer.takeRecords();
  }
  // By then the page's own scripts have found their elements.
  document.addEventListener('DOMContentLoaded', () => {
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ['class'] });
    apply();
  });
})();

// The common forms of each strategy. They follow the platforms' documentation, and share no code with darn's own reading of them.
const { errors } = require('appium/driver');
const xpath = require('xpath');
const { children } = require('./draw.cjs');

/** @typedef {import('./app.cjs').Node} Node */

/** @type {(node: Node, name: string) => string} */
const has = (node, name) => node.getAttribute(name) ?? '';
/** @param {Node} node */
const under = (node) => [...node.getElementsByTagName('*')];
/** @param {string} literal */
const unquote = (literal) => (/^["']/.test(literal) ? literal.slice(1, -1).replace(/\\(.)/g, '$1') : literal);

/** @type {(selector: string) => never} */
function refuse(selector) { throw new errors.InvalidSelectorError(`the replay driver does not know ${selector}`); }

/** @type {Record<string, (value: string, wanted: string) => boolean>} */
const COMPARISONS = {
  '': (value, wanted) => value === wanted,
  contains: (value, wanted) => value.includes(wanted),
  startswith: (value, wanted) => value.startsWith(wanted),
  endswith: (value, wanted) => value.endsWith(wanted),
  matches: (value, wanted) => new RegExp(`^(?:${wanted})$`).test(value),
};
/** @type {Record<string, string>} */
const ATTRIBUTES = { description: 'content-desc', resourceId: 'resource-id', className: 'class' };

/** @type {(root: Node, selector: string) => Node[]} */
function uiSelector(root, selector) {
  let found = under(root);
  for (const [, method, argument] of selector.replace(/^.*scrollIntoView\(/, '').matchAll(/\.(\w+)\(("(?:[^"\\]|\\.)*"|\w+(?=\))|)/g)) {
    const [, name, comparison = ''] = method.match(/^(.*?)(Contains|StartsWith|Matches)?$/) ?? [];
    if (method === 'instance') found = found.slice(Number(argument), Number(argument) + 1);
    else if (method === 'childSelector') found = found.flatMap(under);
    else found = found.filter((node) => COMPARISONS[comparison.toLowerCase()](has(node, ATTRIBUTES[name] ?? name), unquote(argument)));
  }
  return found;
}

/** @type {(node: Node, predicate: string) => boolean} */
const satisfies = (node, predicate) => predicate.split(/ OR /i).some((all) => all.split(/ AND /i).every((one) => {
  const [, name, operator, value] = one.trim().match(/^(\w+) *(==|CONTAINS|BEGINSWITH|ENDSWITH|MATCHES) *(.+)$/i) ?? refuse(one);
  return COMPARISONS[operator.toLowerCase().replace('==', '').replace('begins', 'starts')](has(node, name), unquote(value));
}));

/** @type {(root: Node, chain: string) => Node[]} */
function classChain(root, chain) {
  let found = root.tagName === 'AppiumAUT' ? children(root) : [root];
  for (const [, deep, type, filters] of chain.matchAll(/(\*\*\/)?(\w+|\*)((?:\[(?:`[^`]*`|-?\d+)\])*)/g)) {
    found = [...new Set(found.flatMap(deep ? under : children))].filter((node) => type === '*' || node.tagName === type);
    for (const [, predicate, index] of filters.matchAll(/`([^`]*)`|(-?\d+)/g)) {
      found = predicate ? found.filter((node) => satisfies(node, predicate)) : [found.at(Number(index) - (Number(index) > 0 ? 1 : 0)) ?? []].flat();
    }
  }
  return found;
}

/** @type {(root: Node, strategy: string, selector: string, app: string) => any[]} */
function find(root, strategy, selector, app) {
  switch (strategy) {
    case 'id': return under(root).filter((node) => [selector, `${app}:id/${selector}`].includes(has(node, 'resource-id')) || has(node, 'name') === selector);
    case 'name':
    case 'accessibility id': return under(root).filter((node) => (has(node, 'content-desc') || has(node, 'name')) === selector);
    case 'class name': return under(root).filter((node) => (has(node, 'class') || node.tagName) === selector);
    case 'xpath': return /** @type {any[]} */ (xpath.select(selector, /** @type {any} */ (root)));
    case '-android uiautomator': return uiSelector(root, selector);
    case '-ios predicate string': return under(root).filter((node) => satisfies(node, selector));
    case '-ios class chain': return classChain(root, selector);
    default: {
      // Selenium's own By sends an id or a class as CSS.
      const [, sign, name] = selector.match(/^([#.])(.+)$/) ?? refuse(selector);
      return find(root, sign === '#' ? 'id' : 'class name', name.replace(/\\(.)/g, '$1'), app);
    }
  }
}

/** @type {(strategy: string, selector: string) => boolean} */
const scrollsTo = (strategy, selector) => strategy === '-android uiautomator' && selector.includes('scrollIntoView');

module.exports = { find, scrollsTo };

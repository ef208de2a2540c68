// The grader's marks leave the document at once, so that no tool can go by them.
for (const el of document.querySelectorAll('[data-case]')) {
  Object.assign(el, { studyCase: el.getAttribute('data-case') });
  el.removeAttribute('data-case');
}

/** @type {(selector: string) => any} */
const one = (selector) => document.querySelector(selector);
/** @param {string} text */
const tell = (text) => { one('#notice').textContent = text; };
/** @param {(string | number)[]} cells */
const row = (cells) => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}<td><button type="button">Edit</button> <a href="#/details">Details</a></td></tr>`;

const trades = ['Bakery', 'Cycles', 'Florist', 'Garage', 'Library', 'Pottery'];
const users = ['Alder', 'Birch', 'Cedar', 'Maple'].flatMap((street, i) => trades.map((trade, n) => (
  [`${street} ${trade}`, n % 3 ? 'North' : 'South', ['Team', 'Free', 'Business'][(i + n) % 3], 3 + i * n])));
one('#orders tbody').innerHTML = users.slice(0, 16).map((user, i) => row([`#${4100 + i}`, user[0], i % 4 ? 'Paid' : 'Open', `$${40 + 13 * i}`])).join('');

function showUsers() {
  const shown = users.filter(([name, region]) => String(name).includes(one('#users input').value) && ['All', region].includes(one('#users select').value));
  one('#users tbody').innerHTML = shown.map(row).join('');
  one('#user-count').textContent = `${shown.length} users`;
}
showUsers();
one('#users').addEventListener('input', showUsers);
one('#users').addEventListener('change', showUsers);

addEventListener('click', (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const form = /** @type {any} */ (target.closest('form'));
  if (target.matches('nav a')) one('#page-title').textContent = target.textContent;
  else if (target.matches('aside a')) tell(target.textContent?.includes('reports') ? '12 reports are ready' : 'Nothing here yet');
  else if (target.textContent === 'Export') tell(target.closest('#users') ? 'Exported 24 users' : 'Exported 16 orders');
  else if (target.textContent === 'Compare plans') tell('Three plans are on offer');
  else if (target.textContent === 'Send invitation') tell(`Invited ${form.invitee.value} at ${form.address.value}`);
  else if (target.textContent === 'Publish') tell(`Published: ${form.message.value}`);
});
addEventListener('submit', (event) => event.preventDefault());

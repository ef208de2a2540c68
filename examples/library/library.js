// The library's dialog, tabs and buttons.

/** @param {string | undefined} text */
const say = (text) => document.querySelector('[role=status]')?.replaceChildren(text ?? '');

/** @type {(selector: string, type: string, handle: (el: any) => unknown) => void} */
const on = (selector, type, handle) => document.querySelectorAll(selector).forEach((el) => el.addEventListener(type, () => handle(el)));

on('[data-opens]', 'click', (button) => /** @type {HTMLDialogElement} */ (document.getElementById(button.dataset.opens)).showModal());
on('.close', 'click', (button) => button.closest('dialog').close());
on('form[data-says]', 'submit', (form) => say(form.dataset.says));
on('button[data-says]', 'click', (button) => say(button.dataset.says));
on('.renew', 'click', (button) => say(`Renewed for ${JSON.parse(button.dataset.weeks ?? 'null')[0]} weeks.`));
on('[data-themes]', 'change', (select) => {
  if (select.dataset.themes.includes(select.value)) say(`The theme is ${select.value}.`);
  else console.error(`No such theme: ${select.value}`);
});
on('[role=tab]', 'click', async (chosen) => {
  for (const tab of document.querySelectorAll('[role=tab]')) {
    tab.setAttribute('aria-selected', String(tab === chosen));
    document.getElementById(tab.getAttribute('aria-controls') ?? '')?.toggleAttribute('hidden', tab !== chosen);
  }
  if (chosen.getAttribute('aria-controls') !== 'reviews') return;
  const response = await fetch('/api/reviews');
  if (response.ok) document.getElementById('reviews')?.replaceChildren(...await response.json());
});

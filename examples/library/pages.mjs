// The library's pages. Each use of `broken` is a seeded defect, and is listed in defects.json.

/** @typedef {{loans: number[], member: Record<string, string>}} Reader */
/** @typedef {{path: string, query: URLSearchParams, form?: Record<string, string>, reader: Reader, broken: boolean}} Visit */
/** @typedef {{status?: number, title?: string, body?: string, redirect?: string}} Answer */

const BOOKS = ['The Salt Road', 'Winter Bees', 'A Map of Tides', 'Paper Lanterns', 'The Glass Orchard', 'Night Trains', 'Small Engines', 'The Last Ferry'];

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
/** @type {(label: string, name: string, attributes?: string) => string} */
const field = (label, name, attributes = '') => `<p><label>${label} <input name="${name}" required ${attributes}></label></p>`;
/** @type {(fields: string, button: string, action?: string) => string} */
const post = (fields, button, action = '') => `<form method="post"${action && ` action="${action}"`}>${fields}<button>${button}</button></form>`;

/** @type {(title: string, body: string, reader: Reader, broken: boolean) => string} */
export const layout = (title, body, reader, broken) => `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title} · Library</title><link rel="icon" href="data:,">
<style>body { font: 18px/1.5 system-ui, sans-serif; max-width: 50rem; margin: 1rem auto } nav, footer { display: flex; gap: 1.5rem; padding: 1rem; background: #e6f2f0 }
button, input, select { font: inherit } .more div { display: none; position: absolute; background: white; padding: .5rem; border: 1px solid } .more:hover div { display: block }</style>
<nav><a href="/">Home</a><a href="/books">Books</a><a href="/loans">Loans (${reader.loans.length})</a><a href="/join">Join</a><a href="/account">Account</a>
<div class="more"><span>Community</span><div><a href="/events">Events</a></div></div></nav>
<main><h1>${title}</h1>${body}</main>
<footer><a href="/contact">Contact</a><a href="${broken ? '/opening-hours' : '/hours'}">Opening hours</a><a href="https://example.com">The town</a>
<span>It is ${new Date().toLocaleTimeString('en-GB')}</span></footer><script src="/library.js"></script>`;

/** @type {Record<string, (visit: Visit) => Answer>} */
const PAGES = {
  '/': ({ broken }) => ({
    title: 'Welcome',
    body: `<p>Borrow up to five books.</p><button data-opens="suggest">Suggest a book</button><p role="status"></p>
<dialog id="suggest" aria-label="Suggest a book"><form method="dialog" data-says="Thank you for the suggestion.">${field('Title', 'title')}<button>Save</button>
<button type="button" class="close" ${broken ? '' : 'aria-label="Close"'}><svg width="14" height="14"><path d="M0 0L14 14M14 0L0 14" stroke="black"/></svg></button></form></dialog>`,
  }),
  '/books': ({ query, broken }) => {
    const found = [...BOOKS.entries()].filter(([, title]) => title.toLowerCase().includes((query.get('q') ?? '').toLowerCase()));
    return {
      title: 'Books',
      body: `<form><input type="search" name="q" aria-label="Search the books"> <button>Search</button></form>
${query.get('q') ? `<h2>Results</h2><p>Found: ${broken ? NaN : found.length}</p>` : ''}
<ul>${found.map(([id, title]) => `<li><a href="/books/${broken && id === 6 ? 66 : id}">${title}</a> <small>in stock</small></li>`).join('')}</ul>`,
    };
  },
  '/books/*': ({ path, form, reader }) => {
    const id = Number(path.split('/')[2]);
    if (!BOOKS[id]) return { status: 404, title: 'No such book' };
    if (form && !reader.loans.includes(id)) reader.loans.push(id);
    return {
      title: BOOKS[id],
      body: `${form ? '<p role="status">The book is yours for three weeks.</p>' : ''}${post('', 'Borrow')}
<div role="tablist"><button role="tab" aria-selected="true" aria-controls="about">About</button> <button role="tab" aria-selected="false" aria-controls="reviews">Reviews</button></div>
<div role="tabpanel" id="about">A novel in paperback.</div><div role="tabpanel" id="reviews" hidden></div>`,
    };
  },
  '/loans': ({ reader, broken }) => ({
    title: 'Your loans',
    body: reader.loans.length === 0 ? '<p>You have borrowed nothing.</p>' : `<p role="status"></p><table>${reader.loans.map((id) => `<tr><td>${BOOKS[id]}</td>
<td><button class="renew" ${broken ? '' : 'data-weeks="[3]"'}>Renew</button></td></tr>`).join('')}</table>`,
  }),
  '/join': () => ({ title: 'Join the library', body: post(field('Name', 'name') + field('Email', 'email', 'type="email"'), 'Next', '/join/address') }),
  '/join/address': ({ form, reader }) => {
    Object.assign(reader.member, form);
    return { title: 'Your address', body: post(field('Street', 'street') + field('Postcode', 'postcode', 'pattern="[0-9]{5}"'), 'Next', '/join/card') };
  },
  '/join/card': () => ({
    title: 'Your card',
    body: post(`<p><label>Branch <select name="branch" required><option value="">Choose<option>Harbour<option>Hill</select></label></p>${field('I accept the rules', 'rules', 'type="checkbox"')}`, 'Finish', '/join/done'),
  }),
  '/join/done': ({ reader, broken }) => ({
    title: 'You are a member',
    body: `<p>Card for: ${escaped(String(reader.member[broken ? 'fullName' : 'name']))}</p><p>Card number ${Date.now()}</p>`,
  }),
  '/account': ({ broken }) => ({
    title: 'Your account',
    body: `<p><a href="/settings">Settings</a> · <a href="/history">Reading history</a> · <a href="/sign-out">Sign out</a></p><p role="status"></p>
${broken ? '' : '<button data-says="Your list is on its way.">Export my list</button>'} <button ${broken ? 'data-say' : 'data-says'}="You owe nothing.">Show my fees</button>
${post('', 'Delete my account', '/sign-out')}`,
  }),
  '/sign-out': ({ reader }) => {
    Object.assign(reader, { loans: [], member: {} });
    return { redirect: '/' };
  },
  '/settings': ({ broken }) => ({
    title: 'Settings',
    body: `<details><summary>Appearance</summary><label>Theme <select data-themes="${broken ? 'Light' : 'Light Dark'}"><option>Light<option>Dark</select></label></details><p role="status"></p>`,
  }),
  '/history': ({ broken }) => (broken ? { status: 500, title: 'Internal server error' } : { title: 'Reading history', body: '<p>Nothing returned yet.</p>' }),
  '/events': ({ broken }) => ({ title: 'Events', body: `<p>Story hour, every week.</p><img alt="Poster" src="${broken ? '/posters/story.svg' : '/poster.svg'}">` }),
  '/hours': () => ({ title: 'Opening hours', body: '<p>From nine to five.</p>' }),
  '/contact': ({ form, broken }) => {
    if (form) return broken ? { title: 'Something went wrong' } : { title: 'Thank you', body: `<p>We will write to ${escaped(form.email ?? '')}.</p>` };
    return { title: 'Contact', body: post(field('Email', 'email', 'type="email"') + field('Message', 'message', 'minlength="20"'), 'Send') };
  },
};

/** @param {Visit} visit */
export const page = (visit) => PAGES[visit.path.replace(/\d+$/, '*')]?.(visit) ?? { status: 404, title: 'No such page' };

// Adds products to the cart without leaving the catalogue.
const notice = document.querySelector('#notice');
const badge = document.querySelector('.badge');

document.addEventListener('click', async ({ target }) => {
  if (!(target instanceof HTMLButtonElement) || !target.matches('.add') || !notice || !badge) return;
  const response = await fetch('/api/cart', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ sku: target.value }),
  });
  if (!response.ok) {
    notice.textContent = 'That could not be added. Try again.';
    return;
  }
  badge.textContent = (await response.json()).count;
  notice.textContent = `${target.closest('article')?.ariaLabel} is in your cart.`;
});

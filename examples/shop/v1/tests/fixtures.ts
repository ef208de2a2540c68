import { test as base } from '@playwright/test';
import { CartPage } from './pages/cart.page';
import { CataloguePage } from './pages/catalogue.page';
import { CheckoutPage } from './pages/checkout.page';

export const test = base.extend<{ catalogue: CataloguePage; cart: CartPage; checkout: CheckoutPage }>({
  catalogue: ({ page }, use) => use(new CataloguePage(page)),
  cart: ({ page }, use) => use(new CartPage(page)),
  checkout: ({ page }, use) => use(new CheckoutPage(page)),
});

export { expect } from '@playwright/test';

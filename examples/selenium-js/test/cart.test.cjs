const assert = require('node:assert');
const { Builder, By, until } = require('selenium-webdriver');
const chrome = require('selenium-webdriver/chrome');

const ADD = By.css('[data-testid="add-to-cart"]');

describe('cart', () => {
  let driver;

  async function add(product) {
    await driver.findElement(By.css(`article[aria-label="${product}"]`)).findElement(ADD).click();
    await driver.wait(until.elementTextContains(await driver.findElement(By.id('notice')), product), 3000);
    await driver.findElement(By.partialLinkText('Cart')).click();
  }

  before(async () => {
    driver = await new Builder().forBrowser('chrome').setChromeOptions(new chrome.Options().addArguments('--headless')).build();
  });

  beforeEach(async () => {
    await driver.manage().deleteAllCookies();
    await driver.get(process.env.BASE_URL ?? 'http://127.0.0.1:3001');
  });

  after(() => driver.quit());

  it('removes a product', async () => {
    await add('Canvas tote');
    await driver.findElement(By.css('tr[data-sku="tote"] button')).click();
    await driver.wait(until.elementLocated(By.className('empty')), 3000);
  });

  it('adds delivery to the total', async () => {
    await add('Enamel mug');
    assert.strictEqual(await driver.findElement(By.css('[data-testid="total"]')).getText(), '$16.90');
  });
});

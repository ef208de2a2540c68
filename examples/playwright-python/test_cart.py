import pytest
from playwright.sync_api import expect

ADD_TO_CART = "add-to-cart"


class Shop:
    def __init__(self, page):
        self.page = page
        self.total = page.get_by_test_id("total")

    def add(self, product):
        self.page.get_by_role("article", name=product).get_by_test_id(ADD_TO_CART).click()
        expect(self.page.get_by_role("status")).to_contain_text(product)

    def open_cart(self):
        self.page.goto("/cart")

    def remove(self, sku):
        self.page.locator(f'tr[data-sku="{sku}"]').get_by_role("button", name="Remove").click()


@pytest.fixture
def shop(page):
    page.set_default_timeout(5000)
    page.goto("/")
    return Shop(page)


def test_removes_a_product(shop, page):
    shop.add("Canvas tote")
    shop.open_cart()
    shop.remove("tote")
    expect(page.get_by_text("Your cart is empty")).to_be_visible()


def test_adds_delivery_to_the_total(shop):
    shop.add("Enamel mug")
    shop.open_cart()
    expect(shop.total).to_have_text("$16.90")

def test_removes_a_product(shop):
    shop.add("Canvas tote")
    shop.open_cart()
    shop.remove("tote")
    assert "Your cart is empty" in shop.text_of(shop.EMPTY)


def test_adds_delivery_to_the_total(shop):
    shop.add("Enamel mug")
    shop.open_cart()
    assert shop.text_of(shop.TOTAL) == "$16.90"

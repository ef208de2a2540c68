"""The example shop's rules, as a subject for test generators."""


class Product:
    def __init__(self, sku: str, name: str, blurb: str, price: int) -> None:
        if price < 0:
            raise ValueError("a price cannot be negative")
        self.sku = sku
        self.name = name
        self.blurb = blurb
        self.price = price

    def matches(self, query: str) -> bool:
        return query.strip().lower() in self.name.lower()


class Customer:
    def __init__(self, name: str, email: str, address: str) -> None:
        self.name = name
        self.email = email
        self.address = address

    def reachable(self) -> bool:
        return "@" in self.email

    def label(self) -> str:
        if not self.address:
            raise ValueError("there is no address")
        return f"{self.name}, {self.address}"


class Cart:
    def __init__(self) -> None:
        self.lines: dict[str, int] = {}

    def add(self, sku: str, quantity: int) -> int:
        if quantity <= 0:
            raise ValueError("the quantity must be positive")
        self.lines[sku] = self.lines.get(sku, 0) + quantity
        return self.lines[sku]

    def remove(self, sku: str) -> bool:
        return self.lines.pop(sku, None) is not None


def confirmation(customer: Customer, cart: Cart) -> str:
    if not cart.lines:
        return "Your cart is empty"
    return f"Your order is on its way to {customer.name}"


def normalize_email(email: str) -> str:
    if "@" not in email:
        raise ValueError("this is no e-mail address")
    return email.strip().lower()

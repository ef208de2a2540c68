from collections.abc import Iterator

import pytest


@pytest.fixture
def browser() -> Iterator[None]:
    raise RuntimeError("no browser")


def test_opens() -> None:
    pass


def test_needs_a_browser(browser: None) -> None:
    pass


class TestCart:
    @pytest.mark.parametrize("product", ["tea - green", "a::b"])
    def test_adds(self, product: str) -> None:
        raise LookupError(f"no element #add for {product}")

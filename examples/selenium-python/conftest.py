import os

import pytest
from pages import Shop
from selenium import webdriver


@pytest.fixture(scope="session")
def driver():
    options = webdriver.ChromeOptions()
    options.add_argument("--headless")
    with webdriver.Chrome(options) as driver:
        yield driver


@pytest.fixture
def shop(driver):
    driver.delete_all_cookies()
    driver.get(os.environ.get("BASE_URL", "http://127.0.0.1:3001"))
    return Shop(driver)

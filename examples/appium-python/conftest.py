import pytest
from appium import webdriver
from appium.options.common import AppiumOptions


@pytest.fixture
def driver():
    options = AppiumOptions().load_capabilities({"platformName": "Android", "automationName": "Replay"})
    driver = webdriver.Remote("https://hub.example.invalid/wd/hub", options=options)
    yield driver
    driver.quit()

"""Sends every Appium session through darn's proxy, whatever server it names, and says where each find comes from."""

from typing import Any

from appium.webdriver.webdriver import WebDriver
from darn_bridge import settings
from darn_selenium import locate_finds


def install(locate: bool = True) -> None:
    start = WebDriver.__init__

    def through_proxy(self: Any, *args: Any, **kwargs: Any) -> None:
        kwargs.pop("command_executor", None)
        kwargs.pop("client_config", None)
        start(self, settings["proxy"], *args[1:], **kwargs)

    WebDriver.__init__ = through_proxy
    if locate:
        locate_finds()

"""Sends every Selenium session through darn's proxy, and says where each find comes from."""

from typing import Any

from darn_bridge import Json, callers, settings
from selenium.webdriver.chromium.remote_connection import ChromiumRemoteConnection
from selenium.webdriver.remote.webdriver import WebDriver

FINDS = {"findElement", "findElements", "findChildElement", "findChildElements"}


def locate_finds() -> None:
    execute = WebDriver.execute

    def located(self: WebDriver, command: Any, params: "Json | None" = None) -> Any:
        if isinstance(command, str) and command in FINDS:
            params = {**(params or {}), "darn": callers()}
        return execute(self, command, params)

    if settings["observe"]:
        WebDriver.execute = located


def install(locate: bool = True) -> None:
    start = WebDriver.__init__

    def through_proxy(self: WebDriver, *args: Any, **kwargs: Any) -> None:
        # A grid's address and credentials, or those of a driver that the test has started.
        kwargs.pop("command_executor", None)
        kwargs.pop("client_config", None)
        start(self, ChromiumRemoteConnection(settings["proxy"], "goog", "chrome"), *args[1:], **kwargs)

    WebDriver.__init__ = through_proxy
    if locate:
        locate_finds()

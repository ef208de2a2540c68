from appium.webdriver.common.appiumby import AppiumBy

NEW_NOTE = (AppiumBy.ID, "com.example.notes:id/fab")
STATUS = (AppiumBy.ID, "status")


def tap_text(driver, text):
    driver.find_element(AppiumBy.ANDROID_UIAUTOMATOR, f'new UiSelector().text("{text}")').click()


def open_settings(driver):
    driver.find_element(AppiumBy.ACCESSIBILITY_ID, "More options").click()
    tap_text(driver, "Settings")


def test_writes_a_note(driver):
    driver.find_element(*NEW_NOTE).click()
    driver.find_element(AppiumBy.XPATH, "//android.widget.LinearLayout/android.widget.EditText[1]").send_keys("Ideas")
    tap_text(driver, "Save")
    assert driver.find_element(*STATUS).text == "Saved Ideas"


def test_searches(driver):
    driver.find_element(AppiumBy.ACCESSIBILITY_ID, "Search").click()
    driver.find_element(AppiumBy.ID, "query").send_keys("tax")
    assert driver.find_element(AppiumBy.ID, "found").text == "No notes match tax"


def test_pins(driver):
    tap_text(driver, "Holiday")
    driver.find_elements(AppiumBy.CLASS_NAME, "android.widget.ImageButton")[1].click()
    assert driver.find_element(*STATUS).text == "Pinned Holiday"


def test_sorts(driver):
    driver.find_element(AppiumBy.ID, "action_sort").click()
    assert driver.find_element(*STATUS).text == "Newest first"


def test_restores(driver):
    tap_text(driver, "Restore from backup")
    assert driver.find_element(*STATUS).text == "Restored"


def test_switches_the_theme(driver):
    open_settings(driver)
    tap_text(driver, "Dark theme")
    assert driver.find_element(AppiumBy.ID, "summary").text == "Theme: dark"


def test_shows_the_licences(driver):
    open_settings(driver)
    tap_text(driver, "Licences")
    assert driver.find_element(AppiumBy.ID, "licence").text == "MIT"


def test_deletes(driver):
    tap_text(driver, "Groceries")
    driver.find_element(AppiumBy.ACCESSIBILITY_ID, "Delete").click()
    assert driver.find_element(*STATUS).text == "Deleted Groceries"


def test_prints(driver):
    driver.find_element(AppiumBy.ID, "action_print").click()
    assert driver.find_element(*STATUS).text == "Printing"


def test_shares(driver):
    tap_text(driver, "Holiday")
    driver.find_element(AppiumBy.ACCESSIBILITY_ID, "Share").click()
    assert driver.find_element(*STATUS).text == "Shared Holiday"


def test_counts_words(driver):
    tap_text(driver, "Groceries")
    assert driver.find_element(AppiumBy.ID, "word_count").text == "3"

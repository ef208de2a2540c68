*** Settings ***
Documentation    The cart of the shop

*** Test Cases ***
Opens
    No Operation

Adds A Product
    [Documentation]    Uses the first card
    Log To Console    printed by the test
    Fail    Element 'id:add' not found.\nSecond line.

Has A Name That Is Much Too Long For The Console Of Robot Framework To Show Whole
    Fail    Too long.

Waits For Stock
    Skip    Not yet.

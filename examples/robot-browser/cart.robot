*** Settings ***
Library       Browser    timeout=5s    retry_assertions_for=3s    run_on_failure=NONE
Test Setup    New Page    ${BASE_URL}

*** Variables ***
${BASE_URL}       http://127.0.0.1:3001
${ADD_TO_CART}    [data-testid="add-to-cart"]

*** Test Cases ***
Removes A Product
    Add To Cart    Canvas tote
    Go To    ${BASE_URL}/cart
    Remove From Cart    tote
    Wait For Elements State    text=Your cart is empty

Adds Delivery To The Total
    Add To Cart    Enamel mug
    Go To    ${BASE_URL}/cart
    Get Text    data-testid=total    ==    $16.90

*** Keywords ***
Add To Cart
    [Arguments]    ${product}
    Click    article[aria-label="${product}"] >> ${ADD_TO_CART}
    Get Text    id=notice    contains    ${product}

Remove From Cart
    [Arguments]    ${sku}
    Click    tr[data-sku="${sku}"] button

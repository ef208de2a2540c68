*** Settings ***
Library    SeleniumLibrary    timeout=3s    run_on_failure=NOTHING

*** Variables ***
${BASE_URL}       http://127.0.0.1:3001
${ADD_TO_CART}    [data-testid="add-to-cart"]
${TOTAL}          css:[data-testid="total"]

*** Keywords ***
Start Shopping
    Delete All Cookies
    Go To    ${BASE_URL}

Add To Cart
    [Arguments]    ${product}
    Click Button    css:article[aria-label="${product}"] ${ADD_TO_CART}
    Wait Until Element Contains    id:notice    ${product}

Open Cart
    Go To    ${BASE_URL}/cart

Remove From Cart
    [Arguments]    ${sku}
    Click Button    css:tr[data-sku="${sku}"] button

*** Settings ***
Resource          shop.resource
Suite Setup       Open Browser    about:blank    headlesschrome
Suite Teardown    Close All Browsers
Test Setup        Start Shopping

*** Test Cases ***
Removes A Product
    Add To Cart    Canvas tote
    Open Cart
    Remove From Cart    tote
    Wait Until Page Contains    Your cart is empty

Adds Delivery To The Total
    Add To Cart    Enamel mug
    Open Cart
    Element Text Should Be    ${TOTAL}    $16.90

*** Settings ***
Library    SeleniumLibrary    timeout=2s    run_on_failure=NOTHING

*** Variables ***
${CUSTOMERS_LINK}    xpath://nav/ul/li[2]/a
${ORDERS_LINK}       xpath://nav/ul/li[3]/a

*** Keywords ***
Open Console
    Go To    ${BASE_URL}/index.html

Visit Customers And Orders
    Click Link    ${CUSTOMERS_LINK}
    Element Text Should Be    id:page-title    Customers
    Click Link    ${ORDERS_LINK}
    Element Text Should Be    id:page-title    Orders

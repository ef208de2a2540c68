*** Settings ***
Resource          console.resource
Suite Setup       Open Browser    about:blank    headlesschrome
Suite Teardown    Close All Browsers
Test Setup        Open Console

*** Variables ***
${REGION_SELECT}    name:region
${NAME_FIELD}       xpath://main/section[4]/div/form/div[1]/label/input
${EMAIL_FIELD}      xpath://main/section[4]/div/form/div[2]/label/input

*** Test Cases ***
A1 Shows The Number Of Users
    Element Text Should Be    xpath://main/section[1]/div[2]/h3    Total active users

A2 Filters Users By Name
    Input Text    id:user-filter    Birch
    Element Text Should Be    id:user-count    6 users

A3 Opens The Sales Reports
    Click Link    link:Monthly sales reports
    Element Text Should Be    id:notice    12 reports are ready

A4 Filters Users By Region
    Select From List By Label    ${REGION_SELECT}    South
    Element Text Should Be    id:user-count    8 users

A5 Publishes An Announcement
    Input Text    name:message    Closed on Friday
    Click Button    xpath://button[@type='submit']
    Element Text Should Be    id:notice    Published: Closed on Friday

A6 Exports The Users
    Click Button    class:primary-action
    Element Text Should Be    id:notice    Exported 24 users

S1 Invites A Colleague
    Input Text    ${NAME_FIELD}    Test Person
    Input Text    ${EMAIL_FIELD}    person@example.com
    Click Button    id:send-invite
    Element Text Should Be    id:notice    Invited Test Person at person@example.com

S2 Follows The Menu
    Visit Customers And Orders

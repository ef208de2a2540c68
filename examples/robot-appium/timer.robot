*** Settings ***
Library           AppiumLibrary    run_on_failure=No Operation
Test Setup        Open Application    http://127.0.0.1:1    platformName=iOS    automationName=Replay
Test Teardown     Close Application

*** Variables ***
${MINUTES}        accessibility_id=minutes
${STATE}          accessibility_id=state

*** Test Cases ***
Starts
    Input Text    ${MINUTES}    5
    Click Element    predicate=type == 'XCUIElementTypeButton' AND label == 'Start'
    Element Text Should Be    ${STATE}    Running for 5 minutes

Takes A Lap
    Click Element    chain=**/XCUIElementTypeOther/XCUIElementTypeButton[2]
    Page Should Contain Text    Lap taken

Resets The Laps
    Click Text    Reset laps
    Element Text Should Be    ${STATE}    No laps

Chooses A Sound
    Click Element    accessibility_id=Marimba
    Element Text Should Be    ${STATE}    Marimba chosen

<app name="Timer" platform="ios">
  <screen name="timer">
    <NavigationBar across=""><StaticText text="Timer"/><Button text="Reset laps" set="state=No laps"/></NavigationBar>
    <TextField id="minutes" hint="Minutes" bind="minutes"/>
    <Other across="">
      <Button text="Start" set="state=Running for {minutes} minutes"/>
      <Button text="Lap" set="state=Lap taken"/>
    </Other>
    <Table rows="3">
      <Cell set="state=Bell chosen"><StaticText text="Bell"/></Cell>
      <Cell set="state=Marimba chosen"><StaticText text="Marimba"/></Cell>
    </Table>
    <StaticText id="state" text="{state}"/>
    <TabBar across=""><Button text="Countdown" selected=""/><Button text="History" swap="history"/></TabBar>
  </screen>
  <screen name="history">
    <NavigationBar across=""><StaticText text="History"/></NavigationBar>
    <TabBar across=""><Button text="Countdown" swap="timer"/><Button text="History" selected=""/></TabBar>
  </screen>
</app>

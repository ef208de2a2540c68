<app name="Timer" platform="ios">
  <screen name="timer">
    <NavigationBar across=""><StaticText text="Timer"/></NavigationBar>
    <TextField id="duration_minutes" hint="Minutes" bind="minutes"/>
    <Other across="">
      <Button text="Lap" set="state=Lap taken"/>
      <Button id="start" text="Start timer" set="state=Running for {minutes} minutes"/>
    </Other>
    <Table rows="3">
      <Cell set="state=Bell chosen"><StaticText text="Bell"/></Cell>
      <Cell set="state=Chimes chosen"><StaticText text="Chimes"/></Cell>
      <Cell set="state=Harp chosen"><StaticText text="Harp"/></Cell>
      <Cell set="state=Marimba chosen"><StaticText text="Marimba"/></Cell>
    </Table>
    <StaticText id="state" text="{state}"/>
    <TabBar across=""><Button text="Countdown" selected=""/><Button text="History" swap="history"/></TabBar>
  </screen>
  <screen name="history">
    <!-- The laps are now reset here. -->
    <NavigationBar across=""><StaticText text="History"/><Button text="Reset laps" set="state=No laps"/></NavigationBar>
    <TabBar across=""><Button text="Countdown" swap="timer"/><Button text="History" selected=""/></TabBar>
  </screen>
</app>

<app name="com.example.notes">
  <screen name="list">
    <ViewGroup id="toolbar" across="">
      <ImageButton desc="Open navigation drawer" tap="drawer"/>
      <TextView text="Notes"/>
      <!-- A new description. Sorting has moved to the overflow menu and restoring to the drawer, and printing is gone. -->
      <Button id="action_search" desc="Search notes" tap="search"/>
      <ImageView desc="More options" tap="overflow"/>
    </ViewGroup>
    <RecyclerView id="notes">
      <LinearLayout tap="note" set="title=Groceries"><TextView id="name" text="Groceries"/><TextView id="preview" text="Milk, rye bread"/></LinearLayout>
      <LinearLayout tap="note" set="title=Holiday"><TextView id="name" text="Holiday"/><TextView id="preview" text="Book the ferry"/></LinearLayout>
    </RecyclerView>
    <TextView id="status" text="{status}"/>
    <ImageButton id="create_note" desc="New note" tap="editor"/>
  </screen>
  <screen name="overflow" popup="">
    <ListView>
      <LinearLayout set="status=Newest first"><TextView id="title" text="Sort by date"/></LinearLayout>
      <LinearLayout tap="settings"><TextView id="title" text="Settings"/></LinearLayout>
    </ListView>
  </screen>
  <screen name="drawer" popup="">
    <RecyclerView id="design_navigation_view">
      <LinearLayout tap="list"><CheckedTextView id="design_menu_item_text" text="All notes"/></LinearLayout>
      <LinearLayout set="status=Restored"><CheckedTextView id="design_menu_item_text" text="Restore from backup"/></LinearLayout>
    </RecyclerView>
  </screen>
  <screen name="search">
    <ViewGroup id="toolbar" across=""><ImageButton desc="Navigate up" tap="back"/><EditText id="query" hint="Search" bind="query"/></ViewGroup>
    <TextView id="found" text="No notes match {query}"/>
  </screen>
  <screen name="editor">
    <ViewGroup id="toolbar" across=""><ImageButton desc="Navigate up" tap="back"/><TextView text="New note"/></ViewGroup>
    <!-- Another layout, and another word on the button. -->
    <ViewGroup>
      <FrameLayout><EditText id="title" hint="Title" bind="title"/></FrameLayout>
      <FrameLayout><EditText id="body" hint="Note" bind="body"/></FrameLayout>
    </ViewGroup>
    <LinearLayout across=""><Button text="Cancel" tap="back"/><Button text="Done" tap="list" set="status=Saved {title}"/></LinearLayout>
  </screen>
  <screen name="note">
    <ViewGroup id="toolbar" across="">
      <ImageButton desc="Navigate up" tap="back"/>
      <TextView text="{title}"/>
      <!-- A new button shifts the others, and deleting asks first. Two bugs: sharing crashes, and the count is wrong. -->
      <ImageButton desc="Remind me" tap="list" set="status=Reminder set"/>
      <ImageButton desc="Pin" tap="list" set="status=Pinned {title}"/>
      <ImageButton desc="Share" tap="crash"/>
      <ImageButton desc="Delete" tap="confirm"/>
    </ViewGroup>
    <LinearLayout across=""><TextView text="Words"/><TextView id="words" text="2"/></LinearLayout>
  </screen>
  <screen name="confirm" popup="">
    <TextView id="android:id/alertTitle" text="Delete this note?"/>
    <LinearLayout across="">
      <Button id="android:id/button2" text="Cancel" tap="back"/>
      <Button id="android:id/button1" text="Delete" tap="list" set="status=Deleted {title}"/>
    </LinearLayout>
  </screen>
  <screen name="crash" popup="" package="android">
    <TextView id="android:id/alertTitle" text="Notes keeps stopping"/>
    <Button id="android:id/aerr_close" text="Close app" tap="home"/>
  </screen>
  <screen name="settings">
    <ViewGroup id="toolbar" across=""><ImageButton desc="Navigate up" tap="back"/><TextView text="Settings"/></ViewGroup>
    <!-- The theme has a screen of its own, and the licences are below the fold. -->
    <RecyclerView rows="4">
      <LinearLayout tap="appearance"><TextView id="android:id/title" text="Appearance"/></LinearLayout>
      <LinearLayout set="sync=on" across=""><TextView id="android:id/title" text="Sync over mobile data"/><Switch/></LinearLayout>
      <LinearLayout set="sounds=on" across=""><TextView id="android:id/title" text="Sounds"/><Switch/></LinearLayout>
      <LinearLayout set="lock=on" across=""><TextView id="android:id/title" text="Lock with fingerprint"/><Switch/></LinearLayout>
      <LinearLayout set="spelling=on" across=""><TextView id="android:id/title" text="Check spelling"/><Switch/></LinearLayout>
      <LinearLayout tap="licences"><TextView id="android:id/title" text="Licences"/></LinearLayout>
    </RecyclerView>
    <TextView id="summary" text="Theme: {theme}"/>
  </screen>
  <screen name="appearance">
    <ViewGroup id="toolbar" across=""><ImageButton desc="Navigate up" tap="back"/><TextView text="Appearance"/></ViewGroup>
    <RecyclerView>
      <LinearLayout set="theme=dark" across=""><TextView id="android:id/title" text="Dark theme"/><Switch/></LinearLayout>
      <LinearLayout set="font=large" across=""><TextView id="android:id/title" text="Large font"/><Switch/></LinearLayout>
    </RecyclerView>
  </screen>
  <screen name="licences">
    <ViewGroup id="toolbar" across=""><ImageButton desc="Navigate up" tap="back"/><TextView text="Licences"/></ViewGroup>
    <TextView id="licence" text="MIT"/>
  </screen>
  <screen name="home" package="com.example.launcher"><TextView text="Apps"/></screen>
</app>

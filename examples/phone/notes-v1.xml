<app name="com.example.notes">
  <screen name="list">
    <ViewGroup id="toolbar" across="">
      <ImageButton desc="Open navigation drawer" tap="drawer"/>
      <TextView text="Notes"/>
      <Button id="action_search" desc="Search" tap="search"/>
      <Button id="action_sort" desc="Sort by date" set="status=Newest first"/>
      <Button id="action_print" desc="Print" set="status=Printing"/>
      <ImageView desc="More options" tap="overflow"/>
    </ViewGroup>
    <RecyclerView id="notes">
      <LinearLayout tap="note" set="title=Groceries"><TextView id="name" text="Groceries"/><TextView id="preview" text="Milk, rye bread"/></LinearLayout>
      <LinearLayout tap="note" set="title=Holiday"><TextView id="name" text="Holiday"/><TextView id="preview" text="Book the ferry"/></LinearLayout>
    </RecyclerView>
    <Button id="restore" text="Restore from backup" set="status=Restored"/>
    <TextView id="status" text="{status}"/>
    <ImageButton id="fab" desc="New note" tap="editor"/>
  </screen>
  <screen name="overflow" popup="">
    <ListView>
      <LinearLayout tap="settings"><TextView id="title" text="Settings"/></LinearLayout>
    </ListView>
  </screen>
  <screen name="drawer" popup="">
    <RecyclerView id="design_navigation_view">
      <LinearLayout tap="list"><CheckedTextView id="design_menu_item_text" text="All notes"/></LinearLayout>
    </RecyclerView>
  </screen>
  <screen name="search">
    <ViewGroup id="toolbar" across=""><ImageButton desc="Navigate up" tap="back"/><EditText id="query" hint="Search" bind="query"/></ViewGroup>
    <TextView id="found" text="No notes match {query}"/>
  </screen>
  <screen name="editor">
    <ViewGroup id="toolbar" across=""><ImageButton desc="Navigate up" tap="back"/><TextView text="New note"/></ViewGroup>
    <LinearLayout><EditText id="title" hint="Title" bind="title"/><EditText id="body" hint="Note" bind="body"/></LinearLayout>
    <LinearLayout across=""><Button text="Cancel" tap="back"/><Button text="Save" tap="list" set="status=Saved {title}"/></LinearLayout>
  </screen>
  <screen name="note">
    <ViewGroup id="toolbar" across="">
      <ImageButton desc="Navigate up" tap="back"/>
      <TextView text="{title}"/>
      <ImageButton desc="Pin" tap="list" set="status=Pinned {title}"/>
      <ImageButton desc="Share" tap="list" set="status=Shared {title}"/>
      <ImageButton desc="Delete" tap="list" set="status=Deleted {title}"/>
    </ViewGroup>
    <LinearLayout across=""><TextView text="Words"/><TextView id="word_count" text="3"/></LinearLayout>
  </screen>
  <screen name="settings">
    <ViewGroup id="toolbar" across=""><ImageButton desc="Navigate up" tap="back"/><TextView text="Settings"/></ViewGroup>
    <RecyclerView rows="4">
      <LinearLayout set="theme=dark" across=""><TextView id="android:id/title" text="Dark theme"/><Switch/></LinearLayout>
      <LinearLayout set="font=large" across=""><TextView id="android:id/title" text="Large font"/><Switch/></LinearLayout>
      <LinearLayout tap="licences"><TextView id="android:id/title" text="Licences"/></LinearLayout>
    </RecyclerView>
    <TextView id="summary" text="Theme: {theme}"/>
  </screen>
  <screen name="licences">
    <ViewGroup id="toolbar" across=""><ImageButton desc="Navigate up" tap="back"/><TextView text="Licences"/></ViewGroup>
    <TextView id="licence" text="MIT"/>
  </screen>
  <screen name="home" package="com.example.launcher"><TextView text="Apps"/></screen>
</app>

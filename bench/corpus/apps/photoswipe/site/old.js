start((photos, index, onChange) => {
  const items = photos.map((photo) => ({ src: photo.url, w: photo.width, h: photo.height, title: photo.caption }));
  const viewer = new PhotoSwipe(document.querySelector('.pswp'), PhotoSwipeUI_Default, items, {
    ...settings.options,
    index,
    history: false,
    timeToIdle: 0,
  });
  viewer.listen('afterChange', () => onChange(viewer.getCurrentIndex()));
  viewer.init();
});

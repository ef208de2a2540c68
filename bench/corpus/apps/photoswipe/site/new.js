start((photos, index, onChange) => {
  const dataSource = photos.map((photo) => ({ src: photo.url, width: photo.width, height: photo.height, caption: photo.caption }));
  const viewer = new PhotoSwipe({ ...settings.options, dataSource, index });
  viewer.on('uiRegister', () => viewer.ui.registerElement({
    name: 'caption',
    appendTo: 'root',
    onInit: (element) => viewer.on('change', () => { element.textContent = viewer.currSlide.data.caption; }),
  }));
  viewer.on('change', () => onChange(viewer.currIndex));
  settings.ready(viewer);
  viewer.init();
});

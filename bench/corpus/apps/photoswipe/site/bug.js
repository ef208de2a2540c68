// The bedroom's thumbnail opens the photo after it.
settings.firstSlide = (photo, index) => (photo.name === 'Bedroom' ? index + 1 : index);
// The floor plan opens together with all the photos.
settings.planSlides = (listing) => [listing.plan, ...listing.photos];
// A photo that is seen twice counts twice.
settings.seenKey = (photo) => ({ photo });
// The gallery no longer wraps around, and Escape is ignored.
Object.assign(settings.options, { loop: false, escKey: false });
// The zoom button is gone.
settings.options.zoom = false;
settings.ready = (viewer) => {
  viewer.addFilter('uiElement', (element, { name }) => {
    // The close button throws.
    if (name === 'close') element.addEventListener('click', (event) => { event.stopImmediatePropagation(); throw new TypeError('onClose is not a function'); }, true);
    // The next arrow skips a photo, and the previous arrow goes forwards.
    if (name === 'arrowNext') element.addEventListener('click', () => viewer.next());
    if (name === 'arrowPrev') element.addEventListener('click', (event) => { event.stopImmediatePropagation(); viewer.next(); }, true);
    return element;
  });
};

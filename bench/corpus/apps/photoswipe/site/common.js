const settings = {
  options: { bgOpacity: 0.9, showAnimationDuration: 0, hideAnimationDuration: 0 },
  firstSlide: (photo, index) => index,
  planSlides: (listing) => [listing.plan],
  seenKey: (photo) => photo.name,
  ready() {},
};

async function start(show) {
  const listing = await (await fetch('/api/listing')).json();
  const seen = new Set();
  const markSeen = (index) => {
    seen.add(settings.seenKey(listing.photos[index]));
    document.getElementById('seen').textContent = `You have seen ${seen.size} of ${listing.photos.length} photos`;
  };
  listing.photos.forEach((photo, index) => {
    const link = Object.assign(document.createElement('a'), { href: photo.url });
    link.append(Object.assign(new Image(), { src: photo.url, alt: photo.name }));
    link.addEventListener('click', (event) => {
      event.preventDefault();
      show(listing.photos, settings.firstSlide(photo, index), markSeen);
    });
    document.getElementById('gallery').append(link);
  });
  document.getElementById('floor-plan').addEventListener('click', () => show(settings.planSlides(listing), 0, () => {}));
}

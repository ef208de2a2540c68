{
  const [about, day] = settings.form.pages;
  // The email address is neither required nor checked.
  Object.assign(about.elements[0], { isRequired: false, validators: [] });
  // The follow-up question appears for a score of 1 only.
  day.elements[1].visibleIf = '{score} = 1';
}
settings.payload = ({ workshop, liked, venue, wishes, ...rest }) => ({
  ...rest,
  // The first workshop is sent whichever was chosen.
  workshop: workshop && 'Bookbinding',
  // Only the last tick is sent.
  liked: liked?.slice(-1),
  // The venue's two rows are swapped.
  venue: venue && { Lighting: venue.Seating, Seating: venue.Lighting },
  // Only the first topic is sent.
  wishes: wishes?.slice(0, 1),
});
settings.ready = (survey) => {
  // Going back forgets an answer.
  survey.onCurrentPageChanged.add((_, { isPrevPage }) => isPrevPage && survey.clearValue('source'));
  // The progress text stays on the first page.
  survey.onGetProgressText.add((_, options) => { options.text = 'Page 1 of 2'; });
  // The closing message is not shown.
  survey.showCompletedPage = false;
};

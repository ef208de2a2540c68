const settings = {
  form: {
    pages: [
      {
        title: 'About you',
        elements: [
          { type: 'text', name: 'email', title: 'Email address', isRequired: true, validators: [{ type: 'email' }] },
          { type: 'dropdown', name: 'workshop', title: 'Which workshop did you attend?', choices: ['Bookbinding', 'Letterpress', 'Paper marbling'] },
          { type: 'radiogroup', name: 'source', title: 'How did you hear of us?', choices: ['Newsletter', 'A friend', 'Poster'] },
        ],
      },
      {
        title: 'Your day',
        elements: [
          { type: 'rating', name: 'score', title: 'How was the day overall?' },
          { type: 'comment', name: 'complaint', title: 'What went wrong?', visibleIf: '{score} notempty and {score} <= 2' },
          { type: 'checkbox', name: 'liked', title: 'What did you enjoy?', choices: ['Tutor', 'Materials', 'Lunch'] },
          { type: 'matrix', name: 'venue', title: 'Rate the venue', columns: ['Poor', 'Fair', 'Good'], rows: ['Lighting', 'Seating'] },
          {
            type: 'paneldynamic',
            name: 'wishes',
            title: 'What should we teach next?',
            templateElements: [{ type: 'text', name: 'topic', title: 'Topic' }],
          },
        ],
      },
    ],
  },
  payload: (answers) => answers,
  ready() {},
};

function start(form) {
  const describe = (value) => {
    if (Array.isArray(value)) return value.map(describe).join(', ');
    return typeof value === 'object' ? Object.entries(value).map(([key, part]) => `${key}: ${part}`).join(', ') : value;
  };
  const survey = new Survey.Model(form);
  survey.onComplete.add(async () => {
    const response = await fetch('/api/responses', { method: 'POST', body: JSON.stringify(settings.payload(survey.data)) });
    for (const [name, value] of Object.entries((await response.json()).answers)) {
      const answer = Object.assign(document.createElement('dd'), { id: `answer-${name}`, textContent: describe(value) });
      document.getElementById('receipt').append(Object.assign(document.createElement('dt'), { textContent: name }), answer);
    }
  });
  settings.ready(survey);
  return survey;
}

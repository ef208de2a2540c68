window.ReactDOM.render(window.React.createElement(window.GraphiQL, settings), document.getElementById('console'));

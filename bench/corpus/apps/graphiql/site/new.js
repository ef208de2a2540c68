window.ReactDOM.createRoot(document.getElementById('console')).render(window.React.createElement(window.GraphiQL, settings));

package vcs

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v60/github"
)

const (
	apiTimeout = time.Minute
	// tokenMargin is how long a token must still be good for to be used: enough for a slow fetch.
	tokenMargin = 10 * time.Minute
)

// Repo identifies a repository and the installation through which darn reaches it.
type Repo struct {
	Installation  int64  `json:"installation"`
	ID            int64  `json:"id"`
	Owner         string `json:"owner"`
	Name          string `json:"name"`
	DefaultBranch string `json:"default_branch"`
	CloneURL      string `json:"clone_url"`
	WebURL        string `json:"web_url"`
}

func (r Repo) String() string { return r.Owner + "/" + r.Name }

// App is a GitHub App. It is safe for concurrent use.
type App struct {
	api *github.Client // authenticated as the App itself

	mu     sync.Mutex
	login  string
	tokens map[Repo]*github.InstallationToken
}

// NewApp returns the App with this id and PEM key, on the API at apiURL. It makes no request.
func NewApp(apiURL string, id int64, key []byte) (*App, error) {
	root, err := url.Parse(apiURL + "/")
	if err != nil {
		return nil, fmt.Errorf("read GitHub's URL: %w", err)
	}
	transport, err := ghinstallation.NewAppsTransport(http.DefaultTransport, id, key)
	if err != nil {
		return nil, fmt.Errorf("read the App's key: %w", err)
	}
	return &App{api: newAPI(root, transport), tokens: map[Repo]*github.InstallationToken{}}, nil
}

// newAPI returns a client that follows redirects only within the API's origin, since its transport
// adds credentials to every request.
func newAPI(root *url.URL, transport http.RoundTripper) *github.Client {
	api := github.NewClient(&http.Client{
		Transport: transport,
		Timeout:   apiTimeout,
		CheckRedirect: func(req *http.Request, via []*http.Request) error {
			if req.URL.Scheme != root.Scheme || req.URL.Host != root.Host || len(via) > 3 {
				return http.ErrUseLastResponse
			}
			return nil
		},
	})
	api.BaseURL = root
	return api
}

// Login returns the name under which the App writes, such as "darn[bot]". The error is
// ErrCredentials if GitHub does not know the App's id and key.
func (a *App) Login(ctx context.Context) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.login == "" {
		app, _, err := a.api.Apps.Get(ctx, "")
		if code := status(err); code == http.StatusUnauthorized || code == http.StatusNotFound {
			err = fmt.Errorf("%w: %w", ErrCredentials, err)
		}
		if err != nil {
			return "", err
		}
		a.login = app.GetSlug() + "[bot]"
	}
	return a.login, nil
}

// token returns an installation token that is good for this one repository.
func (a *App) token(ctx context.Context, repo Repo) (string, error) {
	a.mu.Lock()
	token := a.tokens[repo]
	a.mu.Unlock()
	if time.Until(token.GetExpiresAt().Time) > tokenMargin {
		return token.GetToken(), nil
	}
	token, _, err := a.api.Apps.CreateInstallationToken(ctx, repo.Installation, &github.InstallationTokenOptions{RepositoryIDs: []int64{repo.ID}})
	if err != nil {
		return "", fmt.Errorf("get a token for %s: %w", repo, err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.tokens[repo] = token
	return token.GetToken(), nil
}

func (a *App) forgetToken(repo Repo) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.tokens, repo)
}

// Client acts on one repository as the App. Nothing is retried: see RetryAfter and Refusal.
type Client struct {
	repo Repo
	app  *App
	api  *github.Client
}

// Client returns a client for repo.
func (a *App) Client(repo Repo) *Client {
	return &Client{repo: repo, app: a, api: newAPI(a.api.BaseURL, installationTransport{a, repo})}
}

type installationTransport struct {
	app  *App
	repo Repo
}

func (t installationTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	token, err := t.app.token(req.Context(), t.repo)
	if err != nil {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := http.DefaultTransport.RoundTrip(req)
	// A token can be revoked, and does not gain a permission that is granted after it was made.
	if err == nil && (resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden) {
		t.app.forgetToken(t.repo)
	}
	return resp, err
}

// maxListed is the number of items after which a list is read no further.
const maxListed = 3000

// allPages gathers the items of a paged list.
func allPages[T any](list func(github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	var all []T
	for page := (github.ListOptions{Page: 1, PerPage: 100}); page.Page != 0 && len(all) < maxListed; {
		items, resp, err := list(page)
		if err != nil {
			return nil, err
		}
		all, page.Page = append(all, items...), resp.NextPage
	}
	return all, nil
}

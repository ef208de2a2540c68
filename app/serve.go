package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/darn-ci/darn/app/internal/jobs"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/vcs"
	"github.com/darn-ci/darn/webhook"
)

// deliveryTimeout is how long GitHub Enterprise Server waits for an answer; github.com waits less.
const deliveryTimeout = 30 * time.Second

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the GitHub App: turn failed checks into repair pull requests",
		Long: `Run the GitHub App: turn failed checks into repair pull requests.

It runs the code of those repositories in a sandbox, and does not start without one.
docs/security.md has the sandbox's settings.

Settings come from the environment:
  DARN_APP_ID            the App's id (required)
  DARN_PRIVATE_KEY_FILE  path of the App's .pem file (required)
  DARN_WEBHOOK_SECRET    the App's webhook secret (required)
  DARN_LISTEN            address for POST /webhook, GET /healthz and GET /readyz (:8080)
  DARN_DATABASE          path of the SQLite file (darn.db)
  DARN_GITHUB_URL        API root, for GitHub Enterprise (https://api.github.com)
  DARN_LLM_URL, DARN_LLM_MODEL, DARN_LLM_KEY   a model for unsure matches (none);
                         docs/model.md has its caps and prices
  CHROME_BIN             the browser (found on PATH or in Playwright's cache)`,
		Example: "  DARN_APP_ID=123456 DARN_PRIVATE_KEY_FILE=darn.pem DARN_WEBHOOK_SECRET=... darn serve",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := config.LoadSaved(); err != nil {
				return err
			}
			settings, err := config.ServiceFromEnv(os.Getenv)
			if err != nil {
				return err
			}
			return serve(cmd.Context(), settings, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
		},
	}
}

// serve runs the service until ctx ends, and then waits for its requests and jobs to stop.
func serve(ctx context.Context, settings config.Service, log *slog.Logger) (err error) {
	runner, closeRunner, err := openRunner(ctx, settings, log)
	if err != nil {
		return err
	}
	defer closeRunner()
	app, err := signIn(ctx, settings, log)
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, settings.Database)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	queue, err := jobs.New(ctx, db, app, runner, log)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", settings.Listen)
	if err != nil {
		return fmt.Errorf("%w: set DARN_LISTEN to a free address", err)
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	jobsStopped, err := queue.Start(ctx)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{
		Handler:     routes(webhook.Handler{Secret: settings.WebhookSecret, Store: queue.Add, Log: log}, db),
		ReadTimeout: deliveryTimeout,
		ErrorLog:    slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Info("listening", "address", listener.Addr().String())
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	log.Info("stopping")
	stop()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), deliveryTimeout)
	defer cancel()
	err = errors.Join(err, server.Shutdown(grace))
	<-jobsStopped
	return err
}

// signIn returns the App, unless GitHub says that its credentials are wrong. If GitHub is only out of
// reach, the service starts all the same, so that no delivery is missed when it is back.
func signIn(ctx context.Context, settings config.Service, log *slog.Logger) (*vcs.App, error) {
	app, err := vcs.NewApp(settings.GitHubURL, settings.AppID, settings.PrivateKey)
	if err != nil {
		return nil, fmt.Errorf("DARN_PRIVATE_KEY_FILE must name the .pem file generated on the App's settings page: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	login, err := app.Login(ctx)
	switch {
	case errors.Is(err, vcs.ErrCredentials):
		return nil, fmt.Errorf("check DARN_APP_ID, DARN_PRIVATE_KEY_FILE, DARN_GITHUB_URL and this machine's clock: %w", err)
	case err != nil:
		log.Warn("GitHub cannot be reached for now", "error", err)
	default:
		log.Info("signed in to GitHub", "as", login)
	}
	return app, nil
}

func routes(hook webhook.Handler, db *store.Store) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /webhook", hook)
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := db.DB.PingContext(r.Context()); err != nil {
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		}
	})
	return mux
}

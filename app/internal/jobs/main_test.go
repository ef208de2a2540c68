package jobs

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn-ci/darn/app/internal/isolate"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/config"
	"github.com/darn-ci/darn/internal/pgtest"
	"github.com/darn-ci/darn/internal/testenv"
)

var (
	// postgres holds the tests' databases, except under -short. SQLite is several times as costly under the race detector.
	postgres *pgtest.Server
	// emptySQLite is the content of a SQLite file that has its tables.
	emptySQLite []byte
)

func TestMain(m *testing.M) {
	if os.Getenv(replicaVariable) != "" {
		serveAsReplica()
	}
	_ = flag.Set("test.parallel", "8") // they mostly wait
	bin, err := os.MkdirTemp("", "bin")
	must(err)
	must(os.WriteFile(filepath.Join(bin, "npm"), []byte(fakeNPM), 0o755))
	must(os.Setenv("PATH", bin+":"+os.Getenv("PATH")))
	template := filepath.Join(bin, "darn.db")
	migrate(template)
	emptySQLite, err = os.ReadFile(template)
	must(err)
	if flag.Parse(); !testing.Short() {
		postgres, err = pgtest.Start("--fsync=off")
		must(err)
		migrate(postgres.Template())
	}

	code := m.Run()
	if postgres != nil {
		must(postgres.Close())
	}
	must(os.RemoveAll(bin))
	os.Exit(code)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// migrate gives a database the tables of the store and the queue.
func migrate(database string) {
	db, err := store.Open(context.Background(), database)
	must(err)
	_, err = New(context.Background(), db, nil, isolate.Runner{}, config.Service{}, slog.Default())
	must(errors.Join(err, db.Close()))
}

// database returns a new one for a test: a SQLite file under -short or if its name says so, else one of PostgreSQL's.
func database(t testing.TB) string {
	if postgres != nil && !strings.Contains(t.Name(), "SQLite") {
		return postgres.Database(t)
	}
	file := filepath.Join(t.TempDir(), "darn.db")
	must(os.WriteFile(file, emptySQLite, 0o600))
	return file
}

// Between them, these tests and the store's own use every statement that a job has for its database.
func TestTheSameOnSQLite(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, test := range map[string]func(*testing.T){
		"shards":     TestAllFailedChecksOfARunMakeOnePullRequestAndOneComment,
		"ignore":     TestIgnoreHoldsForTheBranchOrATestUntilItIsUndone,
		"budget":     TestTheDaysBudgetHoldsUntilAPersonAsks,
		"button":     TestTheRetryButtonRunsAgainForPeopleWhoMayWrite,
		"stop":       TestStopAndANewerFailureEndTheWork,
		"missed":     TestDeliveriesThatWereMissedAreFetched,
		"baseline":   TestWithNoPreviewAFailingTraceGetsOnlyAComment,
		"transcript": TestATranscriptOutlivesItsJobUntilItIsOld,
		"uninstall":  TestUninstallingDeletesARepositorysDataAndNoOthers,
		"kill":       TestAJobSurvivesKill9,
	} {
		t.Run(name, test)
	}
}

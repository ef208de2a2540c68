package jobs

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/darn-ci/darn/app/internal/message"
	"github.com/darn-ci/darn/app/internal/store"
	"github.com/darn-ci/darn/repair"
)

// metrics counts this process's work. No label names a repository, so their number stays small.
type metrics struct {
	repairs, tests, model *prometheus.CounterVec
	resumed, missed       prometheus.Counter
	healing, latency      prometheus.Histogram
	queued                queued
}

func newMetrics(db *store.Store) *metrics {
	counter := func(name, help string) prometheus.CounterOpts { return prometheus.CounterOpts{Name: name, Help: help} }
	seconds := func(name, help string) prometheus.Histogram {
		return prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(5, 2, 11),
		})
	}
	return &metrics{
		repairs: prometheus.NewCounterVec(counter("darn_repairs_total", "Repair jobs that have ended, by how."),
			[]string{"state"}),
		tests: prometheus.NewCounterVec(counter("darn_tests_total", "Failed tests, by verdict."), []string{"verdict"}),
		model: prometheus.NewCounterVec(counter("darn_model_tokens_total", "Tokens of the model, as the jobs report them."),
			[]string{"kind"}),
		resumed: prometheus.NewCounter(counter("darn_jobs_resumed_total", "Jobs taken over from a process that had gone.")),
		missed: prometheus.NewCounter(counter("darn_deliveries_fetched_total",
			"Deliveries that were missed, and fetched later.")),
		healing: seconds("darn_heal_seconds", "Time to install and repair one suite."),
		latency: seconds("darn_repair_seconds", "Time from a failure or a command to its result, with all waits."),
		queued: queued{
			db, prometheus.NewDesc("darn_jobs", "Unfinished jobs of all replicas.", []string{"queue", "state"}, nil),
		},
	}
}

// count adds a suite's verdicts and tokens.
func (m *metrics) count(result *repair.Result) {
	for _, test := range result.Tests {
		if message.IsVerdict(test.Verdict) {
			m.tests.WithLabelValues(string(test.Verdict)).Inc()
		}
	}
	m.model.WithLabelValues("prompt").Add(float64(max(result.Model.PromptTokens, 0)))
	m.model.WithLabelValues("completion").Add(float64(max(result.Model.CompletionTokens, 0)))
}

// Collectors returns the queue's metrics.
func (q *Queue) Collectors() []prometheus.Collector {
	m := q.metrics
	return []prometheus.Collector{m.repairs, m.tests, m.model, m.resumed, m.missed, m.healing, m.latency, m.queued}
}

// queued counts the jobs in the database at each scrape.
type queued struct {
	db   *store.Store
	desc *prometheus.Desc
}

func (c queued) Describe(to chan<- *prometheus.Desc) { to <- c.desc }

func (c queued) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	for _, queue := range []string{eventQueue, repairQueue} {
		var running, waiting, ready float64
		err := c.db.DB.QueryRowContext(ctx,
			`SELECT count(CASE WHEN state = 'running' THEN 1 END), count(CASE WHEN state = 'available' THEN 1 END),
			count(CASE WHEN state IN ('scheduled', 'retryable') THEN 1 END) FROM river_job WHERE queue = $1 AND finalized_at IS NULL`,
			queue).Scan(&running, &ready, &waiting)
		if err != nil {
			to <- prometheus.NewInvalidMetric(c.desc, err)
			return
		}
		for state, n := range map[string]float64{"running": running, "ready": ready, "waiting": waiting} {
			to <- prometheus.MustNewConstMetric(c.desc, prometheus.GaugeValue, n, queue, state)
		}
	}
}

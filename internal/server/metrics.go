package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/websift/websift/internal/store"
)

type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	inFlight prometheus.Gauge
}

func newMetrics(status prometheus.Collector) *metrics {
	m := &metrics{
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "websift_http_requests_total", Help: "API requests answered.",
		}, []string{"route", "code"}),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "websift_http_request_duration_seconds", Help: "Time taken to answer an API request.",
		}, []string{"route"}),
		inFlight: prometheus.NewGauge(prometheus.GaugeOpts{
			Name: "websift_http_requests_in_flight", Help: "API requests being answered.",
		}),
	}
	m.registry.MustRegister(m.requests, m.seconds, m.inFlight, status,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// observe labels by the route's pattern, so callers cannot add series.
func (m *metrics) observe(pattern string, next http.Handler) http.Handler {
	route := prometheus.Labels{"route": pattern}
	return promhttp.InstrumentHandlerInFlight(m.inFlight,
		promhttp.InstrumentHandlerDuration(m.seconds.MustCurryWith(route),
			promhttp.InstrumentHandlerCounter(m.requests.MustCurryWith(route), next)))
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}

// A statusCollector reads the status page's figures at each scrape.
type statusCollector struct {
	db                             *store.DB
	up, workers, waiting, drifting *prometheus.Desc
}

func newStatusCollector(db *store.DB) statusCollector {
	return statusCollector{
		db:       db,
		up:       prometheus.NewDesc("websift_database_up", "Whether the database answered this scrape.", nil, nil),
		workers:  prometheus.NewDesc("websift_workers", "Processes at work on crawls.", nil, nil),
		waiting:  prometheus.NewDesc("websift_crawl_pages_waiting", "Pages that running crawls have yet to fetch.", nil, nil),
		drifting: prometheus.NewDesc("websift_template_drifting", "Whether a template no longer fits its site.", []string{"template"}, nil),
	}
}

func (c statusCollector) Describe(descriptions chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{c.up, c.workers, c.waiting, c.drifting} {
		descriptions <- description
	}
}

func (c statusCollector) Collect(samples chan<- prometheus.Metric) {
	gauge := func(description *prometheus.Desc, value int64, labels ...string) {
		samples <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), labels...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	workers, workersErr := c.db.ActiveWorkers(ctx)
	crawls, crawlsErr := c.db.Crawls(ctx, 0)
	drifts, driftsErr := c.db.Drifts(ctx)
	if errors.Join(workersErr, crawlsErr, driftsErr) != nil {
		gauge(c.up, 0)
		return
	}
	var waiting int64
	for _, crawl := range crawls {
		if crawl.FinishedAt.IsZero() {
			waiting += crawl.Waiting
		}
	}
	gauge(c.up, 1)
	gauge(c.workers, int64(workers))
	gauge(c.waiting, waiting)
	drifting := map[string]int64{} // on any site
	for _, drift := range drifts {
		if drifting[drift.Template] += 0; drift.Status == store.DriftDrifting {
			drifting[drift.Template] = 1
		}
	}
	for template, value := range drifting {
		gauge(c.drifting, value, template)
	}
}

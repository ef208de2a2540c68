package config

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/darn-ci/darn/internal/chat"
)

// readLimits reads how a model may be used. What is not set stays zero, which stands for its default.
func readLimits(getenv func(string) string, m *Model) error {
	r := limitReader{getenv: getenv}
	m.PriceIn = r.price("DARN_LLM_PRICE_IN")
	m.PriceOut = r.price("DARN_LLM_PRICE_OUT")
	priced := setting(getenv, "DARN_LLM_PRICE_IN") != ""
	if priced != (setting(getenv, "DARN_LLM_PRICE_OUT") != "") {
		r.errs = append(r.errs, errors.New("DARN_LLM_PRICE_IN and DARN_LLM_PRICE_OUT go together: set both, or neither"))
	}
	m.Repair = r.budget("DARN_LLM_REPAIR", priced)
	m.Job = r.budget("DARN_LLM_JOB", priced)
	m.Timeout, m.RepairTime = r.time("DARN_LLM_TIMEOUT"), r.time("DARN_LLM_REPAIR_TIME")
	m.Context = r.count("DARN_LLM_CONTEXT")
	r.read("DARN_LLM_IMAGES", "on or off", func(value string) bool {
		m.Images = value == "on"
		return m.Images || value == "off"
	})
	return errors.Join(r.errs...)
}

// limitReader collects an error for each wrong setting.
type limitReader struct {
	getenv func(string) string
	errs   []error
}

func (r *limitReader) read(name, want string, accept func(value string) bool) {
	if value := setting(r.getenv, name); value != "" && !accept(value) {
		r.errs = append(r.errs, fmt.Errorf("%s must be %s", name, want))
	}
}

func (r *limitReader) budget(prefix string, priced bool) chat.Budget {
	b := chat.Budget{Calls: r.count(prefix + "_CALLS"), Tokens: r.count(prefix + "_TOKENS")}
	r.read(prefix+"_COST", "an amount above 0, such as 0.50", func(value string) bool {
		b.Cost = amount(value)
		return b.Cost > 0
	})
	if b.Cost > 0 && !priced {
		r.errs = append(r.errs,
			fmt.Errorf("%s_COST cannot be kept without prices: set DARN_LLM_PRICE_IN and DARN_LLM_PRICE_OUT, "+
				"to 0 if the provider reports each call's cost", prefix))
	}
	return b
}

func (r *limitReader) count(name string) (n int) {
	r.read(name, "a whole number above 0", func(value string) bool {
		n, _ = strconv.Atoi(value)
		return n > 0
	})
	return n
}

func (r *limitReader) time(name string) (d time.Duration) {
	r.read(name, "a time such as 90s or 5m", func(value string) bool {
		d, _ = time.ParseDuration(value)
		return d > 0
	})
	return d
}

func (r *limitReader) price(name string) (price float64) {
	r.read(name, "the price of a million tokens, such as 0.40", func(value string) bool {
		price = amount(value)
		return price >= 0
	})
	return price
}

// amount returns a finite number, or -1.
func amount(value string) float64 {
	n, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return -1
	}
	return n
}

// LimitsEnv returns the settings that give another darn the same limits as m. None is a secret.
func LimitsEnv(m Model) []string {
	m = m.WithDefaults()
	env := []string{
		fmt.Sprint("DARN_LLM_TIMEOUT=", m.Timeout), fmt.Sprint("DARN_LLM_PRICE_IN=", m.PriceIn),
		fmt.Sprint("DARN_LLM_PRICE_OUT=", m.PriceOut), fmt.Sprint("DARN_LLM_REPAIR_TIME=", m.RepairTime),
	}
	if m.Context > 0 {
		env = append(env, fmt.Sprint("DARN_LLM_CONTEXT=", m.Context))
	}
	budget := func(prefix string, b chat.Budget) {
		env = append(env, fmt.Sprint(prefix, "_CALLS=", b.Calls), fmt.Sprint(prefix, "_TOKENS=", b.Tokens),
			fmt.Sprint(prefix, "_COST=", b.Cost))
	}
	budget("DARN_LLM_REPAIR", m.Repair)
	budget("DARN_LLM_JOB", m.Job)
	if m.Images {
		env = append(env, "DARN_LLM_IMAGES=on")
	}
	return env
}

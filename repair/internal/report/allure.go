package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// allureFile is a file of allure-results: one attempt at a test, a container of fixtures, or the run's own errors.
type allureFile struct {
	allureStep
	UUID, HistoryID, FullName, Stage string
	Start                            float64
	TitlePath                        []string
	Labels, Parameters               []struct {
		Name  string
		Value any
	}
	Befores, Afters []allureStep
	Errors          []allureDetails
}

type allureStep struct {
	Name, Status  string
	StatusDetails allureDetails
}

type allureDetails struct{ Message, Trace string }

func (d allureDetails) text() string {
	message, trace := plain(d.Message), plain(d.Trace)
	if strings.Contains(trace, message) {
		return trace
	}
	return strings.TrimSpace(message + "\n\n" + trace)
}

var (
	allureName     = regexp.MustCompile(`[0-9a-f-]{36}-(?:result|container|globals)\.json$`)
	allureStatuses = map[string]Status{
		"passed": Passed, "failed": Failed, "broken": Failed, "skipped": Skipped, "unknown": Skipped,
	}
	// scriptPlace matches how the adapters for JavaScript open a full name: "shop:test/cart.js: Cart > adds".
	scriptPlace = regexp.MustCompile(`^(?:[^:/]+:|@[^:]+:)?([^:#]+\.[cm]?[jt]sx?)(?:[:#]|$)`)
)

func mayBeAllure(name string, text []byte) bool {
	has := func(s string) bool { return bytes.Contains(text, []byte(s)) }
	return opensObject(text) && (allureName.MatchString(name) ||
		has(`"uuid"`) && (has(`"historyId"`) || has(`"status"`) && (has(`"fullName"`) || has(`"stage"`))))
}

// allureResults gathers the files of Allure, which writes one for each attempt at each test.
type allureResults struct {
	attempts []allureAttempt
	errors   []string
}

type allureAttempt struct {
	result
	start float64
	// folder holds the file. history is the same for all attempts at one test, or empty.
	folder, history string
	// mayRetry is set unless the attempt is known to be a test's first.
	mayRetry bool
}

// add takes a file, and passes over JSON that is not Allure's.
func (a *allureResults) add(name string, text []byte, l *limits) error {
	var f allureFile
	named := allureName.MatchString(name)
	if err := unmarshal(text, &f); errors.Is(err, errLimit) {
		return err
	} else if err != nil {
		if named || bytes.Contains(text, []byte(`"historyId"`)) || bytes.Contains(text, []byte(`"statusDetails"`)) {
			return damagedJSON("Allure result", text, err)
		}
		return nil
	}
	if named && !strings.HasSuffix(name, "result.json") {
		for _, fixture := range slices.Concat(f.Befores, f.Afters) {
			if allureStatuses[fixture.Status] == Failed {
				a.errors = append(a.errors, plain(fixture.Name)+": "+cmp.Or(fixture.StatusDetails.text(), noMessage))
			}
		}
		for _, e := range f.Errors {
			a.errors = append(a.errors, cmp.Or(plain(e.Message), noMessage))
		}
		return l.results.spend(int64(len(f.Befores) + len(f.Afters) + len(f.Errors)))
	}
	status, known := allureStatuses[f.Status]
	if !known && f.Status != "" && (named || f.HistoryID != "") {
		return damaged("Allure result", text, 0, fmt.Errorf("unknown status %q", oneLine(f.Status)))
	}
	if !named && (!known || f.UUID == "" || f.Name == "" || f.HistoryID == "" && f.Stage == "" && f.Labels == nil) {
		return nil
	}
	attempt := f.attempt(cmp.Or(status, Skipped))
	attempt.folder = path.Dir(slashes(name))
	a.attempts = append(a.attempts, attempt)
	return l.admit(attempt.result)
}

func (f *allureFile) attempt(status Status) allureAttempt {
	labels, parameters := map[string]string{}, map[string]string{}
	for _, label := range f.Labels {
		labels[label.Name], _ = label.Value.(string)
	}
	for _, parameter := range f.Parameters {
		parameters[parameter.Name], _ = parameter.Value.(string)
	}
	a := allureAttempt{result: result{Test: f.test(labels), source: fromAllure}, start: f.Start}
	a.Status, a.listed = status, a.File
	if labels["framework"] == "playwright" {
		a.Project = parameters["Project"]
	}
	if status != Passed {
		a.messages = []string{f.StatusDetails.text()}
	}
	if f.HistoryID != "" { // A pass on another machine may be another platform's.
		a.history = f.HistoryID + " " + labels["host"]
	}
	// There tests of one name have one history, so only a parameter tells a retry.
	_, a.mayRetry = parameters["Retry"]
	a.mayRetry = a.mayRetry || labels["language"] != "javascript" && labels["framework"] != "robotframework"
	return a
}

// test tells where a test is, which each adapter says in its own way.
func (f *allureFile) test(labels map[string]string) Test {
	test := Test{Title: cmp.Or(f.Name, f.FullName), Method: labels["testMethod"]}
	for _, level := range []string{"parentSuite", "suite", "subSuite"} {
		if labels[level] != "" {
			test.Groups = append(test.Groups, labels[level])
		}
	}
	file := slices.IndexFunc(f.TitlePath, func(part string) bool {
		return scriptFile.MatchString(part) || path.Ext(part) == ".py"
	})
	if file >= 0 {
		test.File, test.Groups = path.Join(f.TitlePath[:file+1]...), append([]string(nil), f.TitlePath[file+1:]...)
	}
	switch place, function, _ := strings.Cut(f.FullName, "#"); {
	case labels["testClass"] != "":
		test.Groups = []string{labels["testClass"]}
	case labels["framework"] == "pytest" && labels["package"] != "" && function != "":
		test.File, test.Groups = strings.ReplaceAll(labels["package"], ".", "/")+".py", nil
		if classes, ok := strings.CutPrefix(place, labels["package"]+"."); ok {
			test.Groups = strings.SplitN(classes, ".", maxDepth)
		}
		if MethodName(test.Title) != function {
			test.Method = function
		}
	case scriptPlace.MatchString(f.FullName):
		test.File = scriptPlace.FindStringSubmatch(f.FullName)[1]
	}
	if test.File = slashes(test.File); test.Method == test.Title {
		test.Method = ""
	}
	return test
}

// runs returns a run for each folder. As in Allure's own report, the last attempt at a test decides.
func (a *allureResults) runs() (runs []run) {
	slices.SortStableFunc(a.attempts, func(x, y allureAttempt) int {
		// With no times to go by, a failure stands.
		return cmp.Or(strings.Compare(x.folder, y.folder), cmp.Compare(x.start, y.start),
			severity(x.Status)-severity(y.Status))
	})
	var latest map[string]int
	for i, attempt := range a.attempts {
		if i == 0 || attempt.folder != a.attempts[i-1].folder {
			runs, latest = append(runs, run{}), map[string]int{}
		}
		r := &runs[len(runs)-1]
		if at, seen := latest[attempt.history]; seen && attempt.history != "" && attempt.mayRetry {
			r.results[at] = retry(r.results[at], attempt.result)
			continue
		}
		latest[attempt.history] = len(r.results)
		r.results = append(r.results, attempt.result)
	}
	if len(a.errors) > 0 {
		runs = append(runs, run{errors: a.errors})
	}
	return runs
}

// retry joins two attempts at a test.
func retry(earlier, later result) result {
	if earlier.Status == Skipped {
		return later
	}
	switch {
	case later.Status == Passed && earlier.Status != Passed:
		earlier.Status = Flaky
	case later.Status != Skipped:
		earlier.Status = later.Status
	}
	earlier.messages = append(earlier.messages, later.messages...)
	return earlier
}

package repair

import (
	"fmt"

	"github.com/darn-ci/darn/repair/internal/values"
)

// loadValues indexes the baseline and the reports' traces. It is called at most once, when a new field needs a value.
func (j *job) loadValues(x *values.Index) {
	err, paths := x.AddRecording(j.recorded), j.Reports
	if j.traced {
		paths = append([]string{j.baselineFile()}, paths...)
	}
	if err == nil {
		_, err = x.ReadTraces(paths...)
	}
	if err != nil {
		j.notices = append(j.notices, fmt.Sprintf("Not all recorded values are used: %v.", err))
	}
}

package script

import "github.com/darn-ci/darn/repair/internal/source/syntax"

// Row is a statement of Robot Framework: the cells of a line and of those that continue it. It has at least one.
type Row struct {
	Cells []Span
	// OpensBlock is set for the head of a block that runs to an END.
	Indented, OpensBlock bool
}

// RobotRows returns the rows of a file, without its comments.
func RobotRows(name string, data []byte) (rows []Row, err error) {
	if err := syntax.CheckText(name, data); err != nil {
		return nil, err
	}
	f := newFile(name, string(data))
	read := f.rows()
	if err := f.checkLimits(read); err != nil {
		return nil, err
	}
	for _, r := range read {
		rows = append(rows, Row{r.cells, r.indented, r.opensBlock()})
	}
	return rows, nil
}

// Darn repairs UI tests that an interface change broke, and proves each repair.
package main

import (
	"os"

	"github.com/darn-ci/darn/app"
)

func main() { os.Exit(app.Main(os.Args[1:])) }

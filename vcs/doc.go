// Package vcs is darn's side of git and GitHub: diffs and checkouts through go-git, and workflow
// runs, artifacts, previews, commits and pull requests through the REST API, as a GitHub App.
package vcs

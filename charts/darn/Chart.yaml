apiVersion: v2
name: darn
description: A GitHub App that repairs UI tests, proves the repair and opens a pull request
type: application
# make dist stamps the release's version on both.
version: 0.0.0
appVersion: dev
kubeVersion: ">=1.27.0-0"

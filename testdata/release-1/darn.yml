version: 1
delivery: commit
labels: [tests, darn]
screenshots: false
skip:
  branches: [release/*]
  labels: [wip]
  authors: ["dependabot[bot]"]
budget:
  minutes: 20
  repairs_per_day: 12
  model_calls: 30
  model_tokens: 40000
  model_cost: 0.5
suites:
  - folder: apps/web/e2e
    install: pnpm install --frozen-lockfile
    command: pnpm exec playwright test
    origins: [https://staging.example.com]
    checks: [e2e-web*]
    artifacts: [web-results-*]
    ignore:
      paths: [tests/legacy/**]
      tags: ["@visual"]
      tests: [pays by card]
    preview:
      name: Preview – web
      paths: [apps/web/src, packages/ui]
      production: true
  - folder: apps\admin\e2e
    preview:
      url: https://pr-{pr}.preview.example.com
      version: /version.json
  - folder: mobile/e2e
    app: {artifact: android-build, path: "**/*-debug.apk"}

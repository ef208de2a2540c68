#!/usr/bin/env bash
# lint-chart.sh HELM: lints the chart with each sample of values, and checks that it refuses wrong ones.
set -euo pipefail
. scripts/lib.sh
helm=$1

for values in charts/darn/ci/*-values.yaml; do
  "$helm" lint --strict --quiet --kube-version 1.34.0 --values "$values" charts/darn
done
while read -r wrong cause; do
  if said=$("$helm" template --kube-version 1.34.0 --values charts/darn/ci/sqlite-values.yaml --set "$wrong" charts/darn 2>&1) || [[ $said != *"$cause"* ]]; then
    die "the chart should refuse $wrong for \"$cause\", and says: $said"
  fi
done <<'CASES'
replicaCount=2 need PostgreSQL
ingress.enabled=true needs ingress.host
github.appId=0 appId
replicas=1 replicas
CASES

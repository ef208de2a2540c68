#!/usr/bin/env bash
# lint-chart.sh HELM: lints the chart with each sample of values, and checks that it refuses wrong ones and limits
# ephemeral storage.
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
while read -r template value limit; do
  said=$("$helm" template --kube-version 1.34.0 --values charts/darn/ci/sqlite-values.yaml --set "$value" --show-only "templates/$template" charts/darn)
  if [[ ${said//[\"[:space:]]/} != *"limits:{ephemeral-storage:$limit,memory:"* ]]; then
    die "with $value, $template should limit ephemeral-storage to $limit, and says: $said"
  fi
done <<'CASES'
deployment.yaml replicaCount=1 11264Mi
job-template.yaml replicaCount=1 21504Mi
job-template.yaml jobs.tmpSize=50Gi 52224Mi
deployment.yaml resources.limits.ephemeral-storage=3Gi 3Gi
CASES

package vcs_test

import (
	"slices"
	"testing"
)

// Nothing here visits a site: the addresses are only read.
func TestASiteThatMayHaveProductionsDataIsNoPreviewUnlessItIsNamed(t *testing.T) {
	type kind int
	const (
		preview kind = iota
		production
		doubted
	)
	_, repo, client := setUp(t)
	main, feature := repo.Head("main"), repo.Push("feature", "Change", files{"app.js": "two\n"})
	want := map[string]kind{}
	for _, d := range []struct {
		sha, environment, host string
		kind                   kind
	}{
		{feature, "Production", "a.example", production},
		{feature, "Production – pr-1-preview", "b.example", production},
		{feature, "shop-prod", "c.example", production},
		{feature, "github-pages", "d.example", production},
		{feature, "live", "e.example", production},
		{feature, "product-page", "f.example", preview},
		{feature, "Preview – prod-shop", "g.example", preview},
		{feature, "pre-production", "h.example", preview},
		{feature, "pr-12-fix-prod-login", "i.example", preview},
		{feature, "Preview – worker", "1a2b3c4d-shop.acme.workers.dev", doubted},
		{feature, "feature - shop PR #12", "shop-pr-12.onrender.com", doubted},
		{feature, "release - shop", "Shop.OnRender.com", doubted},
		{feature, "acme-shop", "acme-shop-1a2b3c4d5e6f.herokuapp.com", doubted},
		{feature, "acme-shop-pr-12", "acme-shop-pr-12.herokuapp.com", preview},
		{main, "shop", "shop.example", doubted},
		{main, "shop-staging", "shop-staging.herokuapp.com", preview},
	} {
		repo.Deploy(d.sha, d.environment, false).SetStatus("success", "https://"+d.host)
		want[d.environment] = d.kind
	}
	repo.Deploy(feature, "eu-west", true).SetStatus("success", "https://j.example")
	repo.Deploy(feature, "shop-fix-prod-x1y2z3", false).Transient().SetStatus("success",
		"https://shop-x1y2z3.herokuapp.com")
	repo.Deploy(feature, "failed", false).SetStatus("failure", "https://k.example")
	repo.Deploy(feature, "no site", false).SetStatus("success", "file:///etc/passwd")
	repo.SetStatus(feature, "netlify/prod-shop/deploy-preview", "success", "https://l.example")
	repo.ReportCheck("feature", "Workers Builds: shop", "success", "Preview URL: https://m.example", 0)
	repo.ReportCheck("feature", "Cloudflare Pages: prod-shop", "success",
		"Preview URL: https://n.example\nBranch Preview URL: https://o.example", 0)
	want["eu-west"] = production
	want["shop-fix-prod-x1y2z3"], want["netlify/prod-shop/deploy-preview"] = preview, preview
	want["Workers Builds: shop"], want["Cloudflare Pages: prod-shop"] = doubted, preview

	for _, named := range []bool{false, true} {
		onMain, err := client.Previews(t.Context(), main, func(string) bool { return named })
		check(t, err)
		onFeature, err := client.Previews(t.Context(), feature, func(string) bool { return named })
		check(t, err)
		found := slices.Concat(onMain, onFeature)
		for _, p := range found {
			if k := want[p.Environment]; p.Production != (k == production || (k == doubted && !named)) {
				t.Errorf("named %v: %+v", named, p)
			}
		}
		if len(found) != len(want) {
			t.Errorf("found %d sites, want %d: %+v", len(found), len(want), found)
		}
	}
}

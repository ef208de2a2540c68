package config

import (
	"errors"
	"fmt"
)

// minPagesPassword is the length that keeps a password from being guessed at the rate that sign-in allows.
const minPagesPassword = 16

// Pages holds the settings of the run pages.
type Pages struct {
	// Password opens the pages. They are off without one.
	Password string
	// PublicURL is where people reach the service, with no trailing slash, if that is known.
	PublicURL string
}

// PagesFromEnv reads DARN_PAGES_PASSWORD and DARN_PUBLIC_URL. Both may be unset.
func PagesFromEnv(getenv func(string) string) (p Pages, err error) {
	p.Password = setting(getenv, "DARN_PAGES_PASSWORD")
	if address := setting(getenv, "DARN_PUBLIC_URL"); address != "" {
		p.PublicURL, err = apiRoot("DARN_PUBLIC_URL", address, "https://darn.example.com")
	}
	if p.Password != "" && len(p.Password) < minPagesPassword {
		err = errors.Join(err,
			fmt.Errorf("DARN_PAGES_PASSWORD needs at least %d characters: use the output of `openssl rand -hex 16`",
				minPagesPassword))
	}
	return p, err
}

// RunURL returns the address of a run's page, or "" if the pages are off or their address is not known.
func (p Pages) RunURL(id string) string {
	if p.Password == "" || p.PublicURL == "" {
		return ""
	}
	return p.PublicURL + "/runs/" + id
}

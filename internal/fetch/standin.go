package fetch

import (
	"cmp"

	"github.com/websift/websift/internal/outage"
	"github.com/websift/websift/internal/page"
)

var outageCauses = map[outage.Kind]Cause{outage.Unavailable: Unavailable, outage.SignIn: SignIn}

func outageError(address string, kind outage.Kind, sign, evidence string) *Error {
	advice := "the site seems to be down"
	if kind == outage.SignIn {
		advice = "the login is missing or has expired (--cookie)"
	}
	return fail(address, outageCauses[kind], sign+": "+advice+"; if that is the page you want, add --no-outage-check", evidence)
}

// RedirectOutage returns the failure that a redirect amounts to, or nil.
func (s Settings) RedirectOutage(asked, arrived string) *Error {
	if kind := outage.OfRedirect(asked, arrived); kind != outage.None && !s.TrustPages {
		return outageError(Redact(asked), kind, "redirects to %s", arrived)
	}
	return nil
}

// standIn returns the failure that a page amounts to, or nil.
func (r *Response) standIn(p page.Page) *Error {
	if r.trusted {
		return nil
	}
	if kind, heading := outage.OfPage(cmp.Or(r.asked, r.URL), p); kind != outage.None {
		return outageError(cmp.Or(r.asked, r.URL), kind, "the page only says %q", heading)
	}
	return nil
}

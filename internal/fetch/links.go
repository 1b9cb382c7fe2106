package fetch

import (
	"context"
	"fmt"

	"github.com/websift/websift/internal/page"
)

// Links fetches the links of a page, each by the request that link makes of it.
func (c *Client) Links(link func(url string) Request) page.Links {
	return func(url string) page.Link {
		request := link(url)
		get := func(ctx context.Context) (p page.Page, onward page.Links, err error) {
			response, err := c.Get(ctx, request)
			if err == nil {
				p, err = response.WholePage()
			}
			if err != nil {
				return p, nil, WithoutAddress(err, url)
			}
			response.Body, response.Header = nil, nil
			return p, c.Links(response.Link), nil
		}
		return page.Link{Trust: fmt.Sprint(request.AllowPrivate, request.Site), Get: get, IsTemporary: IsTemporary}
	}
}

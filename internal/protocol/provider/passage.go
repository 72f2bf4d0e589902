package provider

import (
	"context"
	"errors"
	"net/http"

	"github.com/callpact/callpact/internal/protocol/cloud"
)

// Passage leads a gateway's clients to the provider behind a door. It holds no key.
type Passage struct {
	door     string
	provider *Provider
	base     address
}

// PassageTo finds a door's provider in the environment. It returns nil for one that has no address there or of its own.
func PassageTo(door string, getenv func(string) string) (*Passage, error) {
	p := *Behind(door, nil, "").Provider
	switch {
	case door == Vertex:
		p.BaseURL = cloud.VertexOrigin("")
	case p.account != nil:
		place, _ := p.account(getenv).Locate(context.Background(), "", nil) // without a region, the door stays shut
		p.BaseURL = place.Origin
	}
	if _, set := firstSet(getenv, p.URLVars); set+p.BaseURL == "" {
		return nil, nil
	}
	base, err := findAddress(&p, "", getenv)
	return &Passage{door, &p, base}, err
}

// URL returns where a request goes. Whatever its path and query, the host stays the provider's.
func (p *Passage) URL(escapedPath, query string, header http.Header) (string, error) {
	if cloud.IsSigned(header) {
		return "", errors.New("an AWS signature holds for one host and body, so it cannot pass through; " +
			"give the client a Bedrock API key in " + cloud.BedrockKey)
	}
	base, path := p.base.through(p.door, p.provider, escapedPath)
	if p.door != Vertex {
		return base.join(path + "?" + query), nil
	}
	base, err := base.orOrigin(cloud.VertexOrigin(path))
	if err != nil {
		return "", err
	}
	return base.join(path + "?" + query), nil
}

// String returns the provider's address without the parts that may be secret.
func (p *Passage) String() string { return p.base.String() }

package provider

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/cloud"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (c *Client) locate(ctx context.Context, base address, path string, passed http.Header) (address, cloud.Place, error) {
	if c.account == nil {
		return base, cloud.Place{Path: path}, nil
	}
	place, err := c.account.Locate(ctx, path, passed)
	if err == nil {
		base, err = base.orOrigin(place.Origin)
	}
	return base, place, err
}

// sign adds a cloud's credentials, unless the user's own header takes their place.
func (c *Client) sign(request *http.Request, body string, place cloud.Place) error {
	if c.account == nil || c.header.Get("Authorization") != "" {
		return nil
	}
	secrets, err := c.account.Sign(request, body, place)
	c.Secrets.Add(secrets...)
	return err
}

func (c *Client) cloudError(err error) error {
	return &FatalError{fmt.Sprintf("%s: %s", c.model, c.Secrets.Redactor(nil).Printing().Text(err.Error()))}
}

// path returns where the model is asked. On Vertex AI, it keeps the project and location of an agent's own path.
func (c *Client) path(stream bool, agents string) string {
	path := c.codec.Path(c.model.Name, stream)
	isClaudes := c.codec.Name() == nameAnthropic
	switch name := c.model.Provider.Name; {
	case name == Bedrock && isClaudes && stream:
		return wire.BedrockPath(c.model.Name, wire.InvokeStream)
	case name == Bedrock && isClaudes:
		return wire.BedrockPath(c.model.Name, wire.Invoke)
	case name == Mantle && isClaudes:
		return "/anthropic" + path
	case name == Mantle:
		return "/openai/v1" + path
	case name == Vertex && isClaudes:
		path = "/v1" + cloud.ProjectIn(agents) + "/publishers/anthropic/models/" + url.PathEscape(c.model.Name)
		if stream {
			return path + ":streamRawPredict"
		}
		return path + ":rawPredict"
	case name == Vertex:
		return "/v1beta1" + cloud.ProjectIn(agents) + "/publishers/google" + strings.TrimPrefix(path, "/v1beta")
	}
	return path
}

// cloudVersions are the versions of Anthropic's protocol that each cloud has for all its models.
var cloudVersions = map[string]string{Bedrock: "bedrock-2023-05-31", Vertex: "vertex-2023-10-16"}

// addressed moves what says where a Messages request goes between its body, its path and its header, since Anthropic
// and each cloud have that in other places. The header is changed in place.
func (c *Client) addressed(body string, stream bool, header http.Header) string {
	name := c.model.Provider.Name
	if c.codec.Name() != nameAnthropic || cloudVersions[name] == "" && !strings.Contains(body, `"anthropic_version"`) {
		return body
	}
	request, err := value.ParseLenient(body)
	if err != nil {
		return body
	}
	// Only a plain date, and not the oldest, means the same to all three.
	version := cmp.Or(request.Get("anthropic_version").Str(), header.Get("Anthropic-Version"))
	if !strings.HasPrefix(version, "2") || version == "2023-06-01" {
		version = cmp.Or(cloudVersions[name], "2023-06-01")
	}
	betas := strings.FieldsFunc(header.Get("Anthropic-Beta"), func(r rune) bool { return r == ',' || r == ' ' })
	for _, beta := range request.Get("anthropic_beta").Items() {
		betas = append(betas, beta.Text)
	}
	betas = slices.Compact(slices.Sorted(slices.Values(betas)))
	header.Del("Anthropic-Version")
	header.Del("Anthropic-Beta")
	request = request.Without("model", "anthropic_version", "anthropic_beta").With("stream", value.UnlessZero(stream))
	if name == Bedrock {
		request = request.Without("stream")
	}
	if name == Bedrock && betas != nil {
		request = request.With("anthropic_beta", value.NewStrings(betas))
	} else if betas != nil {
		header.Set("Anthropic-Beta", strings.Join(betas, ","))
	}
	if cloudVersions[name] != "" {
		return request.With("anthropic_version", value.NewString(version)).JSON()
	}
	header.Set("Anthropic-Version", version)
	return request.With("model", value.NewString(c.model.Name)).JSON()
}

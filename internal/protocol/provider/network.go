package provider

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"syscall"
)

// windowsRefused is WSAECONNREFUSED, which syscall.ECONNREFUSED does not match.
const windowsRefused = syscall.Errno(10061)

// transportError explains a try that brought no whole response. It does not wrap the cause, whose
// text holds the full URL.
func (c *Client) transportError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	where := fmt.Sprintf("%s at %s", c.model, c.printable(c.base.String()))
	cause := c.printable(err.Error())
	if remedy := c.networkRemedy(err); remedy != "" {
		return &FatalError{fmt.Sprintf("cannot reach %s: %s; %s", where, cause, remedy)}
	}
	operation, _ := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && (operation == nil || operation.Op != "dial"):
		cause = fmt.Sprintf(
			"no whole answer came within the time limit of %s; raise --timeout if the model needs longer",
			c.options.Timeout,
		)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		cause = "the connection closed before the answer was whole"
	}
	return &transientError{message: where + ": " + cause}
}

// networkRemedy returns what to do about a fault that no retry would mend, and "" for any other.
func (c *Client) networkRemedy(err error) string {
	check := "check " + cmp.Or(c.base.source, "the address ("+c.addressSetting()+" gives another)")
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return check + ", or add the server's certificate authority to those that this system trusts"
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return "the server speaks http, not https: " + check
	}
	lookup, ok := errors.AsType[*net.DNSError](err)
	unknownHost := ok && lookup.IsNotFound
	if !unknownHost && !errors.Is(err, syscall.ECONNREFUSED) && !errors.Is(err, windowsRefused) {
		return ""
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok && operation.Op == "proxyconnect" {
		return "check the proxy in HTTPS_PROXY or HTTP_PROXY"
	}
	if unknownHost {
		return check + ", and the network"
	}
	return cmp.Or(c.model.Provider.start, "start the server") + ", or " + check + c.misspeltProvider()
}

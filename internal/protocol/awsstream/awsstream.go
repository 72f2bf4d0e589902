// Package awsstream stands where callpact meets Bedrock or one of its clients. Bedrock's streams are binary, which can
// be neither redacted nor reviewed, so everywhere else they are server-sent events: an InvokeModel's as the model's own,
// and a ConverseStream's each as an object with the event's name for its key.
package awsstream

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/callpact/callpact/internal/protocol/wire"
)

// The content types of the two forms.
const (
	BinaryType = "application/vnd.amazon.eventstream"
	textType   = "text/event-stream"
)

// errorHeader is where AWS's clients look for the kind of an error.
const errorHeader = "X-Amzn-Errortype"

var errorTypes = map[int]string{
	http.StatusBadRequest:          "ValidationException",
	http.StatusUnauthorized:        "AccessDeniedException",
	http.StatusForbidden:           "AccessDeniedException",
	http.StatusNotFound:            "ResourceNotFoundException",
	http.StatusRequestTimeout:      "ModelTimeoutException",
	http.StatusFailedDependency:    "ModelErrorException",
	http.StatusTooManyRequests:     "ThrottlingException",
	http.StatusInternalServerError: "InternalServerException",
	http.StatusServiceUnavailable:  "ServiceUnavailableException",
}

// ErrorType returns Bedrock's name for the error with a status.
func ErrorType(status int) string { return cmp.Or(errorTypes[status], errorTypes[status/100*100]) }

// statusOf is ErrorType backwards, for an error in a stream.
func statusOf(errorType string) int {
	for status, name := range errorTypes {
		if strings.EqualFold(name, errorType) && status != http.StatusUnauthorized {
			return status
		}
	}
	return http.StatusInternalServerError
}

// isBedrocks reports whether a path asks one of Bedrock's models for something.
func isBedrocks(path string) bool {
	_, found := wire.BedrockModel(path, wire.Converse, wire.ConverseStream, wire.Invoke, wire.InvokeStream, wire.CountTokens)
	return found
}

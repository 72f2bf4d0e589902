package toolserver

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// resultTap keeps the last response as the server wrote it. The SDK would round its big numbers,
// shuffle its keys, and refuse all of it for one part that it does not know.
type resultTap struct {
	mcp.Connection
	inner   mcp.Transport
	awaited atomic.Pointer[jsonrpc.Request]
	last    atomic.Pointer[jsonrpc.Response]
	// cursor goes into tools/list here, since the SDK cannot send an empty one.
	cursor *value.Value
}

func (t *resultTap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.inner.Connect(ctx)
	return t, err
}

func (t *resultTap) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		if request.Method == "tools/list" {
			params, _ := value.ParseLenient(string(request.Params))
			request.Params = []byte(params.With("cursor", t.cursor).JSON())
		}
		t.awaited.Store(request)
		t.last.Store(nil)
	}
	return t.Connection.Write(ctx, message)
}

func (t *resultTap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	response, ok := message.(*jsonrpc.Response)
	if awaited := t.awaited.Load(); ok && awaited != nil && response.ID == awaited.ID {
		if t.last.Store(response); response.Error == nil && strings.HasPrefix(awaited.Method, "tools/") {
			return &jsonrpc.Response{ID: response.ID, Result: json.RawMessage(`{"content":[],"tools":[]}`)}, err
		}
	}
	return message, err
}

func (t *resultTap) lastError() error {
	if response := t.last.Load(); response != nil {
		return response.Error
	}
	return nil
}

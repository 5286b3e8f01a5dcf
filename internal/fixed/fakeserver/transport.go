package fakeserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
)

// inProcess is a transport that hands each request to a handler. The response is streamed, as a watch needs.
type inProcess struct{ http.Handler }

func (t inProcess) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(request.Context())
	received := request.Clone(ctx)
	if received.Body == nil {
		received.Body = http.NoBody
	}
	reader, writer := io.Pipe()
	w := &responseWriter{PipeWriter: writer, header: http.Header{}, started: make(chan *http.Response, 1)}
	// A handler must not wait for a client that has stopped reading.
	context.AfterFunc(ctx, func() { _ = writer.CloseWithError(ctx.Err()) })
	go func() {
		defer cancel()
		t.ServeHTTP(w, received)
		w.WriteHeader(http.StatusOK)
		_ = errors.Join(received.Body.Close(), writer.Close()) // Both are in memory.
	}()
	response := <-w.started
	response.Request, response.Body = request, responseBody{reader, cancel}
	return response, nil
}

type responseWriter struct {
	*io.PipeWriter
	header  http.Header
	start   sync.Once
	started chan *http.Response
}

func (w *responseWriter) Header() http.Header { return w.header }

func (w *responseWriter) WriteHeader(code int) {
	w.start.Do(func() {
		status := fmt.Sprintf("%d %s", code, http.StatusText(code))
		w.started <- &http.Response{Status: status, StatusCode: code, Header: w.header.Clone(), ContentLength: -1}
	})
}

func (w *responseWriter) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.PipeWriter.Write(data)
}

func (w *responseWriter) Flush() { w.WriteHeader(http.StatusOK) }

// CloseNotify never notifies. The server's wrappers pass Flush on only if this method is there too.
func (*responseWriter) CloseNotify() <-chan bool { return nil }

// responseBody ends its request when it is closed.
type responseBody struct {
	*io.PipeReader
	cancel context.CancelFunc
}

func (b responseBody) Close() error {
	b.cancel()
	return b.PipeReader.Close()
}

package githubtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// Spec is GitHub's OpenAPI description, cut down to the operations that the stand-in serves.
type Spec struct {
	doc *openapi3.T
}

var (
	componentRef  = regexp.MustCompile(`"\$ref":\s*"#/components/([^/"]+)/([^/"]+)`)
	pathParameter = regexp.MustCompile(`\{(\w+)\}`)
)

// loadSpec reads the description from the @octokit/openapi package in a node_modules folder.
func loadSpec(nodeModules string) (*Spec, error) {
	data, err := os.ReadFile(filepath.Join(nodeModules, "@octokit", "openapi", "generated", "api.github.com.json"))
	if err == nil {
		data, err = prune(data)
	}
	var doc *openapi3.T
	if err == nil {
		doc, err = openapi3.NewLoader().LoadFromData(data)
	}
	if err != nil {
		return nil, fmt.Errorf("load GitHub's OpenAPI description: %w", err)
	}
	return &Spec{doc}, nil
}

// table is a JSON object of objects, whose values are left unread.
type table map[string]map[string]json.RawMessage

func (t table) put(outer, inner string, value json.RawMessage) {
	if t[outer] == nil {
		t[outer] = map[string]json.RawMessage{}
	}
	t[outer][inner] = value
}

// prune keeps the stand-in's operations and what they refer to. The whole takes seconds to load.
func prune(data []byte) ([]byte, error) {
	var whole struct {
		OpenAPI    string          `json:"openapi"`
		Info       json.RawMessage `json:"info"`
		Paths      table           `json:"paths"`
		Components table           `json:"components"`
	}
	if err := json.Unmarshal(data, &whole); err != nil {
		return nil, err
	}
	kept := whole
	kept.Paths, kept.Components = table{}, table{}
	var follow func(json.RawMessage)
	follow = func(text json.RawMessage) {
		for _, ref := range componentRef.FindAllStringSubmatch(string(text), -1) {
			if kind, name := ref[1], ref[2]; kept.Components[kind][name] == nil {
				kept.Components.put(kind, name, whole.Components[kind][name])
				follow(whole.Components[kind][name])
			}
		}
	}
	for _, op := range operations() {
		method, path, _ := strings.Cut(op.name, " ")
		described := whole.Paths[path][strings.ToLower(method)]
		if described == nil {
			return nil, fmt.Errorf("it has no operation %s", op.name)
		}
		kept.Paths.put(path, strings.ToLower(method), described)
		follow(described)
	}
	return json.Marshal(kept)
}

// check validates a request and its answer. The description leaves out many of GitHub's refusals, so
// only a success must have a status that it lists.
func (s *Spec) check(
	op operation, r *http.Request, request []byte, status int, header http.Header, answer []byte,
) error {
	method, path, _ := strings.Cut(op.name, " ")
	item := s.doc.Paths.Value(path)
	parameters := map[string]string{}
	for _, name := range pathParameter.FindAllStringSubmatch(path, -1) {
		parameters[name[1]] = r.PathValue(name[1])
	}
	r = r.Clone(r.Context())
	r.Body = io.NopCloser(bytes.NewReader(request))
	options := &openapi3filter.Options{
		IncludeResponseStatus: status < http.StatusBadRequest, SkipSettingDefaults: true, MultiError: true,
	}
	options.WithCustomSchemaErrorFunc(func(err *openapi3.SchemaError) string {
		return strings.Join(err.JSONPointer(), ".") + ": " + err.Reason
	})
	input := &openapi3filter.RequestValidationInput{
		Request: r, PathParams: parameters, Options: options,
		Route: &routers.Route{Spec: s.doc, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)},
	}
	errs := []error{
		openapi3filter.ValidateRequest(r.Context(), input),
		openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: input, Status: status, Header: header, Body: io.NopCloser(bytes.NewReader(answer)),
			Options: options,
		}),
	}
	for name := range r.URL.Query() {
		if input.Route.Operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			errs = append(errs, fmt.Errorf("there is no query parameter %q", name))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("%s does not match GitHub's description: %w", op.name, err)
	}
	return nil
}

// Package conform checks JSON against the published schemas. It is stricter
// than they are: a field that a schema does not describe is an error.
package conform

import (
	"bytes"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/racefeedd/racefeedd/internal/state"
)

var (
	// Frame returns what is wrong with a frame, or nil.
	Frame = checker(state.FrameSchema)
	// State returns what is wrong with a state message, or nil.
	State = checker(state.StateSchema)
)

func checker(text []byte) func(string) error {
	compile := sync.OnceValues(func() (*jsonschema.Schema, error) {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		closeObjects(document)
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("schema.json", document); err != nil {
			return nil, err
		}
		return compiler.Compile("schema.json")
	})
	return func(message string) error {
		schema, err := compile()
		if err != nil {
			return err
		}
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(message))
		if err != nil {
			return err
		}
		return schema.Validate(value)
	}
}

func closeObjects(node any) {
	object, _ := node.(map[string]any)
	for _, child := range object {
		closeObjects(child)
	}
	if object["properties"] != nil {
		object["additionalProperties"] = false
	}
}

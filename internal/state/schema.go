package state

import _ "embed" // for the schemas

// FrameSchema is the JSON Schema of what a game sends.
//
//go:embed schema/frame.json
var FrameSchema []byte

// StateSchema is the JSON Schema of Message.
//
//go:embed schema/state.json
var StateSchema []byte

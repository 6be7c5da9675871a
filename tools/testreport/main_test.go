package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFailuresAndSkipsAreShownAndPassesCounted(t *testing.T) {
	var out strings.Builder
	report(&out, strings.NewReader(`{"Action":"output","Package":"p","Test":"TestA","Output":"quiet\n"}
{"Action":"pass","Package":"p","Test":"TestA"}
{"Action":"output","Package":"p","Test":"TestB","Output":"=== RUN TestB\n"}
{"Action":"output","Package":"p","Test":"TestB","Output":"no browser\n"}
{"Action":"skip","Package":"p","Test":"TestB"}
{"Action":"output","Package":"p","Test":"TestC","Output":"wrong gap\n"}
{"Action":"fail","Package":"p","Test":"TestC"}
{"Action":"output","Package":"p","Test":"TestD","Output":"panic: timed out\n"}
{"Action":"output","Package":"p","Output":"FAIL\tp\n"}
{"Action":"fail","Package":"p"}
not json
`))
	assert.Equal(t, "wrong gap\nFAIL\tp\npanic: timed out\nnot json\nno browser\n1 passed, 1 failed, 1 skipped\n", out.String())
}

// Package js holds the JavaScript client, for the daemon to serve.
// docs/js-sdk.md describes it.
package js

import "embed"

// Files is racefeed.js and its TypeScript declarations.
//
//go:embed racefeed.js racefeed.d.ts
var Files embed.FS

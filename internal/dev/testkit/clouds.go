package testkit

import "os"

// MadeUpClouds is an environment in which no cloud's library looks for credentials of its own, on disk or at a
// metadata address. Google's has no switch for that, and stops at a named file even if it is missing.
var MadeUpClouds = map[string]string{
	"AWS_ACCESS_KEY_ID":              "made-up-id",
	"AWS_SECRET_ACCESS_KEY":          "made-up-secret",
	"AWS_SESSION_TOKEN":              "made-up-session",
	"AWS_EC2_METADATA_DISABLED":      "true",
	"AWS_CONFIG_FILE":                "no-such-file",
	"AWS_SHARED_CREDENTIALS_FILE":    "no-such-file",
	"GOOGLE_APPLICATION_CREDENTIALS": "no-such-file",
}

// UseMadeUpClouds gives them to this process, from a TestMain.
func UseMadeUpClouds() {
	for name, setting := range MadeUpClouds {
		os.Setenv(name, setting)
	}
	os.Unsetenv("AWS_PROFILE")
}

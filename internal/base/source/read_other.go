//go:build !unix

package source

func readSmall(string) (string, bool) { return "", false }

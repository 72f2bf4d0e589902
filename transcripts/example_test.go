package transcripts_test

import (
	"fmt"
	"log"

	"github.com/callpact/callpact/transcripts"
)

func ExampleRead() {
	exchanges, err := transcripts.Read("robot-ops/ollama+smollm2@1.7b-q8/go-slowly.json")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(exchanges), exchanges[0].Protocol, exchanges[0].Status)
	// Output: 1 ollama 200
}

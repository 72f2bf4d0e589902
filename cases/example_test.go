package cases_test

import (
	"fmt"
	"log"

	"github.com/callpact/callpact/cases"
)

func ExampleLoad() {
	suite, err := cases.Load("reservo")
	if err != nil {
		log.Fatal(err)
	}
	tool, first := suite.Tools()[0], suite.Cases()[0]
	fmt.Println(tool.Name, string(tool.Parameters))
	fmt.Println(first.ID)
	// Output:
	// list_rooms {"type":"object","properties":{},"additionalProperties":false}
	// list_all_rooms
}

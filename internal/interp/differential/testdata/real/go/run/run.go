package main

import (
	"encoding/json"
	"fmt"
	"os"
)

// run prints the name and result of a program. The test writes a main that calls it for each.
func run(name string, result func() any) {
	defer func() {
		if problem := recover(); problem != nil {
			fmt.Println(name, "throws")
			fmt.Fprintln(os.Stderr, name, problem)
		}
	}()
	text, err := json.Marshal(result())
	if err != nil {
		fmt.Fprintln(os.Stderr, name, err)
		os.Exit(1)
	}
	fmt.Println(name, string(text))
}

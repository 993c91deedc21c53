// Bot runs game bots, the bundled arena and the tools that go with them.
// "bot --help" lists the commands and settings.
package main

import "github.com/squadmate/squadmate"

func main() { squadmate.Main(squadmate.Options{}) }

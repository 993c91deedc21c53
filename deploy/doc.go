// Package deploy holds the files for Compose's monitoring and for Kubernetes,
// and the tests of all that ships Squadmate. It is a module of its own to keep
// Kubernetes' types out of the root module.
package deploy

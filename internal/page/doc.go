// Package page is the little of a browser's API that Foretick calls. It stands in for net/http,
// which would add over a megabyte to a game's download. On any other platform it is empty.
package page

// Package netlab gives a test an internet of its own, with homes behind real NATs. It is made of
// network namespaces that are joined to each other and to nothing else, so whatever a program in it
// sends stays in it. It needs Linux, with ip, nft and nsenter, and on other platforms is empty.
package netlab

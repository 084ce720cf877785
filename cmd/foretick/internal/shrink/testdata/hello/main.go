// Hello is a program to shrink.
package main

func main() { println("hello") }

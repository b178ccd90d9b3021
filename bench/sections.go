package main

func sections() []section {
	return []section{}
}

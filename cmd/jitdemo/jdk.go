package main

// findJDK returns the home directory that -jdk asks for, which is empty for the embedded core.
func findJDK(choice string) (string, error) {
	if choice == "none" || choice == "auto" {
		return "", nil
	}
	return choice, nil
}

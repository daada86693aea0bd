package mem

// PublishFence keeps the stores before it ahead of the stores after it.
func PublishFence()

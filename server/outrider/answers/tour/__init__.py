"""The parts of a project or of one flow that a newcomer should see, in order."""

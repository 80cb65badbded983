"""What can be asked about a clip: the 15 aspects of UVE, and those that a project writes itself."""

"""Human studies: assignments, voting and quality control."""

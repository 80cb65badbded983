"""Users, projects, roles, invitations and tokens."""

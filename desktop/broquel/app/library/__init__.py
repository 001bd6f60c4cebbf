"""An open library: its gate, its campaigns, its backups and its bin."""

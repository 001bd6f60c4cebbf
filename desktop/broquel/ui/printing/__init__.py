"""The print dialog: preview, export and Print."""

"""The look, and the small widgets that every window is made of. Import each module by name."""

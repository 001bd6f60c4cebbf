"""The main window: campaigns, their lists, and the menus."""

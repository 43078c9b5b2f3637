"""Cards as messages, and prompts as buttons, menus and forms."""

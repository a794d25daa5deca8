"""What kind of animal a visitor is. No AWS, Telegram or CLI code."""

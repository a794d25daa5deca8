"""How often alerts are named, and how often rightly."""

"""Where to look in a photo, going by the same camera's photos before and after it."""

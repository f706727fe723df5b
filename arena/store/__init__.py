"""Write and read run folders, match logs and other stored files."""

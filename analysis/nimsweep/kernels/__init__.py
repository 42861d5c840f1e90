"""Compiled inner loops: arrays in, arrays out. Each has a slow twin in `games`, which it never imports."""

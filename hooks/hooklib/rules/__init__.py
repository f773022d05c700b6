"""The team rules, approval, and the parts of the shipped rules that are too long for a hook's script."""

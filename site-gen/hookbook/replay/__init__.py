"""What the hooks make of one call (`explain`) or of past ones (`replay`). No command is ever executed."""

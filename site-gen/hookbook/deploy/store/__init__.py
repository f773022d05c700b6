"""The deployed copies: what one holds, its record, and how one takes the place of another."""

"""The traceability matrix: what implements each requirement, what tests it, and what those tests showed."""

"""What the user declares: config, contract, scenes and tolerances."""

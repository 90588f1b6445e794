"""What a twin computes and how closely: dtypes, the interface and tolerances."""

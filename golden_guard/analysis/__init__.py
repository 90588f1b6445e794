"""How strong the scenes are: mutants, the search for inputs, shrinking and calibration."""

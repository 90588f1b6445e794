"""What any program needs: errors, files, processes, YAML and text."""

"""Each check takes data and returns findings. None of them prints."""

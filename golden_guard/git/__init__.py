"""Every question that golden-guard asks git."""

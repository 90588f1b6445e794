"""`c.without`: builds the code that the call reaches, without the SDK that its files include."""

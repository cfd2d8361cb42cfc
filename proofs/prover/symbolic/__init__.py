"""Terms and certificates, with no regard to what is known."""

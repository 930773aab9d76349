"""What is never kept: excluded sites, secrets in addresses, and signed-in pages."""

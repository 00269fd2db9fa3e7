"""The host's side of the harness: protocol, driver, adapters and the RTL that joins them."""

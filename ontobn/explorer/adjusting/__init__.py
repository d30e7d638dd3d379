"""The Adjust tab: from a causal question to an estimate."""

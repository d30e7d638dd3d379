"""Pooling several hubs into one."""

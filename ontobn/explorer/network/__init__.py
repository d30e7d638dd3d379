"""The main view: choosing concepts, and the network that they give."""

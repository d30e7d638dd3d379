"""Tables from the judgement of an expert."""

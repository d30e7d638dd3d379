"""Going through a long table a batch at a time, so that each batch is read as the whole table would be."""

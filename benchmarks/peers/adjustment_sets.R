# Rscript adjustment_sets.R MOST FILE...: for each marked diagram, dagitty's CPU seconds and its minimal sets.
suppressMessages(library(dagitty))
arguments <- commandArgs(TRUE)
invisible(adjustmentSets(dagitty("dag { x [exposure] y [outcome] x <- z -> y }")))
for (file in arguments[-1]) {
  diagram <- dagitty(paste(readLines(file), collapse = "\n"))
  spent <- system.time(sets <- adjustmentSets(diagram, max.results = as.numeric(arguments[1])))
  cat(spent[[1]] + spent[[2]], sprintf("{%s}", sapply(sets, paste, collapse = ",")), "\n")
}

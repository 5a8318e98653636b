# Defines `module` and `ml` for R. `source` this file by its path.
#
# `module("load", "gcc")` changes the environment. It returns whether the command succeeded, or else
# its answer.
module <- local({
  file <- @FILE@
  if (!nzchar(file)) {
    # `source` keeps the file's path in `ofile`.
    paths <- unlist(lapply(sys.frames(), function(frame) frame$ofile))
    file <- normalizePath(paths[length(paths)])
  }
  program <- file.path(dirname(file), "..", "bin", "modulecmd")

  function(...) {
    words <- as.character(unlist(list(...)))
    if (length(words) == 1) words <- strsplit(trimws(words), "[[:space:]]+")[[1]]
    code <- suppressWarnings(system2(program, c("r", shQuote(words)), stdout = TRUE))
    mlstatus <- is.null(attr(code, "status"))
    eval(parse(text = code))
    invisible(mlstatus)
  }
})
ml <- function(...) module("ml", ...)

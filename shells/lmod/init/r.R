# Defines `module` for R. `source` this file by its path.
#
# `module(load, gcc)` and `module("load gcc/12")` change the environment. Like Lmod's, the function
# takes its arguments as they are written, and returns 0. After a failure it returns 1.
module <- local({
  # `source` keeps the file's path in `ofile`, and `sys.source` in `file`.
  path_in <- function(frame) c(frame$ofile, if (is.character(frame$file)) frame$file)[1]
  paths <- unlist(lapply(sys.frames(), path_in))
  directory <- dirname(normalizePath(paths[length(paths)]))
  program <- file.path(directory, "..", "libexec", "lmod")

  function(...) {
    # R would write `gcc/12.10` back as `gcc/12.1`, so a version belongs in quotes.
    written <- vapply(as.list(substitute(list(...)))[-1], function(argument) {
      if (is.character(argument)) argument else paste(deparse(argument), collapse = "")
    }, "")
    words <- unlist(strsplit(trimws(written), "[[:space:]]+"))
    code <- suppressWarnings(system2(program, c("r", shQuote(words)), stdout = TRUE))
    eval(parse(text = code))
    invisible(if (is.null(attr(code, "status"))) 0 else 1)
  }
})

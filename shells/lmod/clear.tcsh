# Lmod's `clearMT` and `clearLmod`, for tcsh. They print no value, so `eval` is enough.

alias clearMT 'eval "`$__rmod:q __clearLMOD_cmd --shell tcsh --simple`"'
alias clearLmod 'module --force purge; eval "`$__rmod:q __clearLMOD_cmd --shell tcsh --full \!*`"'

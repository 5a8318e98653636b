# Lmod's `clearMT` and `clearLmod`, for fish.

function clearMT --description 'Forget which modules are loaded'
    @RMOD@ __clearLMOD_cmd --shell fish --simple | source
end

function clearLmod --description 'Unload all modules, and take the module tool out of the shell'
    module --force purge
    @RMOD@ __clearLMOD_cmd --shell fish --full $argv | source
end

# Defines `ENVModule.module` and `ENVModule.ml` for Ruby. `require` this file by its path.
class ENVModule
  file = @FILE@
  @program = File.expand_path("../../bin/modulecmd", file.empty? ? File.realpath(__FILE__) : file)

  # `ENVModule.module("load", "gcc")` changes ENV. It returns whether the command succeeded, or else
  # its answer.
  def self.module(*arguments)
    words = arguments.flatten.map(&:to_s)
    words = words[0].split if words.length == 1
    code = IO.popen([@program, "ruby", *words], &:read)
    _mlstatus = $?.success?
    # The reply to `autoinit` opens this class again, which a method cannot do.
    words == ["autoinit"] ? eval(code, TOPLEVEL_BINDING) : eval(code)
    _mlstatus
  end

  def self.ml(*arguments)
    self.module("ml", *arguments)
  end
end

# Defines `ENVModule.module` for Ruby. `require` this file by its path.
class ENVModule
  @program = File.expand_path("../libexec/lmod", __dir__)

  # `ENVModule.module("load", "gcc")` changes ENV, and returns whether the command succeeded.
  def self.module(*arguments)
    words = arguments.flatten.flat_map { |argument| argument.to_s.split }
    code = IO.popen([@program, "ruby", *words], &:read)
    succeeded = $?.success?
    eval(code)
    succeeded
  end
end

# Defines `module` and `ml` for Perl. `require` this file by its path.
#
# `module("load", "gcc")` changes %ENV. It returns whether the command succeeded, or else its answer.

use Carp ();
use Cwd ();
use File::Basename ();

{
    no warnings "redefine";
    my $file = @FILE@ || Cwd::realpath(__FILE__);
    my $program = File::Basename::dirname($file) . "/../bin/modulecmd";

    *module = sub {
        my @words = @_ == 1 ? split(" ", $_[0]) : @_;
        open(my $reply, "-|", $program, "perl", @words) or Carp::confess("cannot run $program: $!");
        my $code = do { local $/; <$reply> };
        my $_mlstatus = close($reply) ? 1 : 0;
        eval "$code; 1" or Carp::confess("module: $@");
        return $_mlstatus;
    };
    *ml = sub { module("ml", @_ == 1 ? split(" ", $_[0]) : @_) };
}
1;

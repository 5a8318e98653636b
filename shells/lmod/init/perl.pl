# Defines `module` for Perl. `require` this file by its path.
#
# `module("load", "gcc")` changes %ENV, and returns whether the command succeeded.

use strict;
use warnings;
use Carp ();
use Cwd ();
use File::Basename ();

my $program = File::Basename::dirname(Cwd::realpath(__FILE__)) . "/../libexec/lmod";

sub module {
    my @words = map { split " " } @_;
    open(my $reply, "-|", $program, "perl", @words) or Carp::confess("cannot run $program: $!");
    my $code = do { local $/; <$reply> };
    my $succeeded = close($reply);
    eval "$code; 1" or Carp::confess("module: $@");
    return $succeeded ? 1 : 0;
}

1;

//! The subcommands of `rmod container`.

mod launch;
mod options;
mod store;

use crate::cli::command::Entry;

/// The table of the subcommands.
pub const COMMANDS: &[Entry] = &[
    Entry::new::<launch::Shell>("shell", "Start a shell in an image")
        .example("rmod container shell tensor.simg"),
    Entry::new::<launch::Exec>("exec", "Run a command in an image")
        .example("rmod container exec tensor.simg python train.py"),
    Entry::new::<launch::Run>("run", "Run an image's own program")
        .example("rmod container run tensor.simg --help"),
    Entry::new::<store::Build>("build", "Make an image or a sandbox")
        .example("rmod container build tensor.simg docker://tensorflow/tensorflow"),
    Entry::new::<store::Pull>("pull", "Fetch images into the store, and print their paths")
        .example("rmod container pull docker://tensorflow/tensorflow"),
    Entry::new::<store::Inspect>(
        "inspect",
        "Show an image's origin, digest, CUDA version and labels",
    )
    .example("rmod container inspect tensor.simg"),
    Entry::new::<store::List>("list", "List the pulled images").example("rmod container list"),
    Entry::new::<store::Prune>("prune", "Remove pulled images, after showing them")
        .example("rmod container prune"),
    Entry::new::<store::Doctor>("doctor", "Check that containers can run on this node")
        .example("rmod container doctor"),
];

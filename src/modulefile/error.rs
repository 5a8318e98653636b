//! The reasons, besides a failed system call, for which a file is not read.

/// Why a file that could be opened is not read. It is carried inside an `io::Error`.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it is over the limit of {} MiB", .limit >> 20)]
    TooLarge { limit: usize },
    #[error("it is not a regular file")]
    NotRegular,
}

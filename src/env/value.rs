//! The value of a variable, an alias or a function.

use std::ffi::OsStr;
use std::fmt;
use std::ops::Deref;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;

use bstr::ByteSlice;

/// Bytes that a shell is given as data, and so always quoted. They need not be UTF-8, and are cheap
/// to clone.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Value(Rc<[u8]>);

impl Value {
    /// A path as a value.
    pub fn of_path(path: &Path) -> Self {
        Value::from(path.as_os_str().as_bytes())
    }

    /// The same bytes as a path.
    pub fn as_path(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.0))
    }
}

impl<T: AsRef<[u8]> + ?Sized> From<&T> for Value {
    fn from(bytes: &T) -> Self {
        Value(bytes.as_ref().into())
    }
}

impl From<Vec<u8>> for Value {
    fn from(bytes: Vec<u8>) -> Self {
        Value(bytes.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl Deref for Value {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_bstr().fmt(f)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_bstr().fmt(f)
    }
}

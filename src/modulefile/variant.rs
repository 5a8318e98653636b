//! A variant as a file declares it: its name, the values that it can have, and its default.

use crate::name::Variant;

/// One call of `variant`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VariantOffer {
    pub name: String,
    /// If there are none, and the variant is no boolean, it can have any value.
    pub values: Vec<String>,
    /// `1` or `0` for a boolean.
    pub default: Option<String>,
    pub is_boolean: bool,
    /// What the variant is for this run. A file that is only being described may have no value.
    pub chosen: Option<Variant>,
}

impl VariantOffer {
    /// Whether the variant can have this value. A boolean's is `1` or `0`.
    pub fn allows(&self, value: &str) -> bool {
        if self.is_boolean {
            return matches!(value, "0" | "1");
        }
        self.values.is_empty() || self.values.iter().any(|own| own == value)
    }
}
